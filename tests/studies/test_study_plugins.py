import json
import runpy
from pathlib import Path

import numpy as np
import pytest
from helpers import ROOT, SMALL, column, table

import campaign
from campaign.runtime.plugins import plugin_files_loaded

EXAMPLE = ROOT / "examples" / "study_plugin.py"
TRACK = {"runs": SMALL, "pool": {"depth": 5}, "measures": ["map", "bpref"]}


@pytest.fixture(autouse=True)
def _no_plugin_outlasts_its_test():
    with plugin_files_loaded([]):
        yield


@pytest.fixture
def config(write):
    def of(studies, **top):
        text = json.dumps({**top, "tracks": [{**TRACK, "studies": studies}]}, indent=1)
        return write("c.yaml", text)

    return of


def study(*names):
    return campaign.study(**SMALL, depth=5, measures="map", studies=list(names))


def test_the_example_is_in_the_tables_the_charts_and_the_method(cli, config):
    file = config(["runs_per_group", "significance"])
    said = cli("--plugin", EXAMPLE, "run", file, "--out", "out", "--export", "svg")
    manifest = json.loads(Path("out/manifest.json").read_text())
    counts = manifest["config"]["tracks"][0]["studies"]["runs_per_group"]["counts"]
    assert len(counts) > 1
    for name in ("studies", "levels", "significance"):
        rows = table(f"out/main/{name}.csv", study="runs_per_group", measure="map")
        assert column(rows, "level") == counts
    report = Path("out/report.md").read_text()
    assert "### Runs pooled from each group\n\n| Runs" in report
    assert "With fewer runs pooled from each group, map" in report
    assert "Runs per group keeps the judgments" in report.partition("### Method")[2]
    assert "Runs pooled from each group" in said.out
    for name in ("report.html", "main/charts/tau-by-runs-per-group.svg"):
        assert "τ by runs per group" in Path("out", name).read_text()
    assert [(each["kind"], each["name"]) for each in manifest["plugins"]] == [
        ("file", "study_plugin.py")
    ]
    cli("--plugin", EXAMPLE, "replay", "out")
    assert "study_plugin.py" in cli("replay", "out", code=1).err


def test_the_examples_level_is_the_campaign_with_that_pool(run_track):
    runpy.run_path(EXAMPLE)
    (row, _) = run_track(**TRACK, studies={"runs_per_group": {"counts": [1]}}).studies.rows
    alone = run_track(**TRACK | {"pool": {"depth": 5, "runs_per_group": 1}}, studies={})
    assert row.judgments == alone.effort.cost.judgments
    assert row.mean_score == pytest.approx(alone.scores.overall[0].mean())


def test_a_sweeps_workers_run_it_and_vary_its_settings(cli, config):
    sweep = {"vary": {"studies.runs_per_group.counts": [[1], [2]]}, "seeds": [1, 2]}
    file = config({"runs_per_group": {}}, sweep=sweep)
    for jobs in (1, 2):
        cli("--plugin", EXAMPLE, "run", file, "--out", jobs, "--jobs", jobs)
    assert Path("1/sweep.csv").read_bytes() == Path("2/sweep.csv").read_bytes()
    rows = table("2/sweep.csv", study="runs_per_group", measure="map")
    assert column(rows, "level") == [1, 1, 2, 2]


def test_its_settings_are_checked_and_in_the_schema(cli, config):
    file = config({"runs_per_group": {"count": [1]}})
    line = file.read_text().partition('"count"')[0].count("\n") + 1
    said = cli("--plugin", EXAMPLE, "run", file, code=1).err
    assert f"c.yaml:{line}:" in said
    assert "Did you mean `counts`?" in said
    assert "unknown key `runs_per_group`" in cli("run", file, code=1).err
    assert '"RunsPerGroup"' in cli("--plugin", EXAMPLE, "schema").out
    assert '"RunsPerGroup"' not in cli("schema").out


@pytest.mark.parametrize("name", ["depth", "Leave-Out", "final"])
def test_a_study_cannot_take_a_built_in_name(name):
    with pytest.raises(campaign.InputError, match="belongs to the built-in study"):
        campaign.register_study(name)


@pytest.mark.parametrize("name", ["a.b", "_own", "model_dump"])
def test_nor_one_that_a_config_could_not_hold(name):
    with pytest.raises(campaign.InputError, match="cannot have the name"):
        campaign.register_study(name)


def test_an_unfinished_study_is_told_what_it_lacks():
    class Untitled(campaign.Study):
        pass

    class Idle(campaign.Study):
        title = "Idle"

    class Wordless(campaign.LevelStudy):
        title = "Wordless"

    class Typed(campaign.Study):
        title: str = "Typed"

    lacks = {
        Untitled: "no `title`",
        Idle: "no `run`",
        Wordless: "no `scale`",
        len: "not a class",
        Typed: "a setting `title`",
    }
    for kind, message in lacks.items():
        with pytest.raises(campaign.InputError, match=message):
            campaign.register_study("own")(kind)


def test_levels_need_numbers_and_may_be_absent():
    labels = []

    @campaign.register_study("own")
    class Own(runpy.run_path(EXAMPLE)["RunsPerGroup"]):
        def make_levels(self, context):
            return [campaign.Level(label, lambda: context.final) for label in labels]

    assert study("own").findings() == study().findings()
    labels.append("few")
    with pytest.raises(campaign.InputError, match="`own` has a level called `few`"):
        study("own")


def register_counting(table_name):
    class Counted(campaign.Findings):
        def __init__(self, judged):
            self.judged = judged

        def sentences(self):
            yield f"{self.judged} pairs are judged."

        def stored(self):
            tables = {table_name: (["judged"], [[self.judged]])}
            return campaign.Stored(tables=tables, keys={"judged": self.judged})

    @campaign.register_study("counting")
    class Counting(campaign.Study):
        title = "Counting"

        def run(self, context, measured, workers):
            return Counted(int(context.final.qrels.judged.sum()))


def test_a_study_without_levels_has_its_own_sentences_table_and_keys(tmp_path):
    register_counting("counted")
    result = study("counting")
    result.save(tmp_path)
    judged = result.track().effort.judged
    assert f"{judged} pairs are judged." in result.findings()
    assert column(table(tmp_path / "main/counted.csv"), "judged") == [judged]
    assert json.loads((tmp_path / "results.json").read_text())["tracks"][0]["judged"] == judged


@pytest.mark.parametrize("name", ["scores", "groups", "a/b"])
def test_its_table_cannot_replace_another(tmp_path, name):
    register_counting(name)
    with pytest.raises(campaign.InputError, match=f"cannot call a table `{name}`"):
        study("bias", "counting").save(tmp_path)


def test_a_study_registered_from_python_has_a_hash_that_follows_its_code(write):
    def plugins(text):
        runpy.run_path(write(f"own{len(text)}.py", text))
        before, after = study().plugins, study("runs_per_group").plugins
        assert before == after == study().plugins
        return after

    text = EXAMPLE.read_text()
    (plugin,) = plugins(text)
    assert str(plugin) == "study runs_per_group"
    assert plugins(text) == [plugin]
    assert plugins(text.replace("runs[:count]", "runs[-count:]")) != [plugin]
    assert plugins(text.replace("| None = None", "| None = [1]")) != [plugin]


def finding(**methods):
    """A finished study whose findings have these methods."""
    kind = type("Found", (campaign.Findings,), methods)

    @campaign.register_study("own")
    class Own(campaign.Study):
        title = "Own"

        def run(self, context, measured, workers):
            return kind()

    return study("own")


@pytest.mark.parametrize(
    ("methods", "message"),
    [
        ({"stored": lambda _: campaign.Stored(keys={"runs": 1})}, "cannot store the key `runs`"),
        ({"stored": lambda _: campaign.Stored(findings={"sentences": 1})}, "`sentences`"),
        ({"stored": lambda _: campaign.Stored(tables={"x": {"a": [1], "b": [2]}})}, "a pair"),
        ({"tables": lambda _, brief: [campaign.DataTable(["a"], [[1]])]}, "cannot show"),
    ],
)
def test_findings_of_the_wrong_kind_are_refused(tmp_path, methods, message):
    with pytest.raises(campaign.InputError, match=message):
        finding(**methods).save(tmp_path)


def test_findings_may_be_one_sentence_and_numpys_numbers(tmp_path):
    stored = campaign.Stored(keys={"count": np.int64(3)})
    result = finding(sentences=lambda _: "It holds.", stored=lambda _: stored)
    result.save(tmp_path)
    assert "It holds." in result.findings()
    assert json.loads((tmp_path / "results.json").read_text())["tracks"][0]["count"] == 3


@pytest.mark.parametrize(
    ("level", "message"),
    [
        (lambda context: campaign.Level("1", context.final), "ready made"),
        (lambda context: context.contributions.only(["a name"], 1), "`contributors`"),
        (lambda context: context.contributions.without([]), "`contributors`"),
    ],
)
def test_a_level_of_the_wrong_kind_is_refused(level, message):
    @campaign.register_study("own")
    class Own(campaign.Study):
        title = "Own"

        def make_levels(self, context):
            return [level(context)]

        def run(self, context, measured, workers):
            return campaign.Findings()

    with pytest.raises(campaign.InputError, match=message):
        study("own")
