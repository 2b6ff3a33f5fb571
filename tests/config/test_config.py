import pytest

from campaign.config.loading import load_config
from campaign.core.problems import InputError

BASE = "tracks:\n  - runs: runs/*\n    judging: {truth: qrels.txt}\n"


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        (
            "    pool: {dept: 5}",
            "c.yaml:4: tracks[0].pool.dept: unknown key `dept`. Did you mean `depth`?",
        ),
        ("    pool:\n      depth: 0", "c.yaml:5: tracks[0].pool.depth: `0` does not fit"),
        ("    pool: {depth: ten}", "Write a whole number"),
        ("    pool: {depth:5}", "space after the colon"),
        ("    depth: 5", "It belongs under `tracks.pool`"),
        ("    runs: other", "c.yaml:4: the key `runs` is repeated from line 2"),
        ("    compat: trec_eval9", "Did you mean `trec_eval-9`?"),
        (
            "    measures:\n      - map\n      - bperf",
            "c.yaml:6: tracks[0].measures[1]: `bperf` is not a",
        ),
        ("    measures: [P.5,10]", "quote a name with a comma"),
        ("    measures: []", "the list is empty"),
        ("    name: ../up", "names the track's folder"),
        ("    name: report.md", "names the track's folder"),
        ("    studies: {reduction: {levels: [150]}}", "less than or equal to 100"),
        ("    studies: [deph]", "Did you mean `depth`?"),
        ("  - runs: other", "2 tracks are named `main`"),
        ("  - {name: b}", "tracks[1].runs: this key is required"),
        ("  - {name: b, runs: x, judging: {truth: a, recorded: b}}", "Keep one"),
        ("  - {name: b, runs: {files: x, id_pattern: '('}}", "RE2"),
        ("  - {name: b, runs: x, judging: {cost: {hourly_rate: .nan}}}", "number"),
        ("\tseed: 1", "Indent with spaces"),
        ("    topics: *.txt", "quotes"),
        ("---\nname: other", "second YAML document"),
        ("x: " + "[" * 5000, "limit of 30"),
    ],
    ids=range(23),
)
def test_mistakes(write, extra, message):
    with pytest.raises(InputError) as error:
        load_config(write("c.yaml", f"{BASE}{extra}\n"))
    assert message in str(error.value)


def test_all_mistakes_are_listed_together(write):
    with pytest.raises(InputError) as error:
        load_config(write("c.yaml", f"sed: 1\n{BASE}    pool: {{depth: x}}\n"))
    assert [problem.lines for problem in error.value.problems] == [[1], [5]]


def test_alias_expansion_is_limited(write):
    levels = [f"k{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]" for n in range(12)]
    with pytest.raises(InputError, match="aliases expanded"):
        load_config(write("c.yaml", "\n".join(["k0: &a0 x", *levels])))


def test_ids_stay_text(write):
    config = load_config(
        write("c.yaml", f"name: no\n{BASE}    exclude_topics: [051, 1e3, 1_0, on]\n")
    )
    assert config.campaign.name == "no"
    assert config.campaign.tracks[0].exclude_topics == ["051", "1e3", "1_0", "on"]


def test_tracks_can_share_settings(write):
    text = "tracks:\n  - &a {name: a, runs: x, pool: {depth: 010}}\n  - {<<: *a, name: b}\n"
    tracks = load_config(write("c.yaml", text)).campaign.tracks
    assert [(track.name, track.pool.depth) for track in tracks] == [("a", 10), ("b", 10)]


@pytest.mark.parametrize(
    ("studies", "expected"),
    [
        ("", {"depth", "reduction", "leave_out"}),
        ("studies: {}", set()),
        ("studies: [depth]", {"depth"}),
        ("studies:\n      depth:\n      reduction: false\n      leave_out: null", {"depth"}),
    ],
)
def test_which_studies_run(write, studies, expected):
    track = load_config(write("c.yaml", f"{BASE}    {studies}\n")).campaign.tracks[0]
    assert set(track.studies) == expected


def test_only_the_products_own_variables_are_read(write, monkeypatch):
    monkeypatch.setenv("CAMPAIGN_HERE", "here")
    monkeypatch.setenv("SECRET", "hidden")
    config = load_config(write("c.yaml", BASE))
    assert config.expand("${CAMPAIGN_HERE}/${CAMPAIGN_NO:-b}/${SECRET}") == "here/b/${SECRET}"
