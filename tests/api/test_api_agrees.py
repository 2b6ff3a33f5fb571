"""A call gives the command's numbers or an InputError, whatever form its input has."""

import json
import random
import shutil
import warnings
from pathlib import Path

import pandas as pd
import polars as pl
import pytest
from helpers import ROOT, SMALL, qrels_text, ranked

import campaign
from campaign.api import reference
from campaign.api.configs import demo_config
from campaign.cli.app import COMMANDS
from campaign.formats.tables import format_csv
from campaign.output.report.method import method

pytestmark = pytest.mark.filterwarnings("ignore::campaign.InputNotice")

MEASURES = ["map", "bpref", "nDCG@5", "IPrec@0.3", "num_q"]
COLUMNS = ["qid", "docno", "rank", "score"]


class Field:
    """Runs with near ties, ranks that contradict the scores, missing topics and some faults."""

    def __init__(self, draw, write):
        docs = [f"d{n}" for n in range(12)]
        self.qrels = {
            topic: {doc: draw.choice([-2, 0, 0, 1, 2]) for doc in docs[:9]} for topic in "1234"
        }
        self.lines, faulty = {}, draw.random() < 0.4
        for name in ("r0", "r1", "r2"):
            self.lines[name] = [
                (topic, doc, rank, draw.randint(1, 3) + draw.randint(0, 3) * 1e-9)
                for topic in draw.sample("1234", draw.choice([3, 4, 4, 4, 4]))
                for rank, doc in enumerate(draw.sample(docs, draw.randint(4, 12)), 1)
            ]
        if faulty:
            self.lines["r1"].append((*self.lines["r1"][0][:2], 99, 7.0))
        if draw.random() < 0.15:
            self.lines["r2"] = [(f"9{topic}", *rest) for topic, *rest in self.lines["r2"]]
        self.qrels_file = write("qrels", qrels_text(self.qrels))
        for name, lines in self.lines.items():
            text = "".join(f"{t} Q0 {doc} {rank} {s!r} {name}\n" for t, doc, rank, s in lines)
            self.folder = write(f"runs/{name}", text).parent
        self.faulty = faulty

    def forms(self, reading):
        """Each way to give the runs, with the settings that are left for the call."""
        rows = [(*line, name) for name, lines in self.lines.items() for line in lines]
        frame = pd.DataFrame(rows, columns=[*COLUMNS, "name"])
        frames = {k: pl.DataFrame(v, COLUMNS, orient="row") for k, v in self.lines.items()}
        files = {name: self.folder / name for name in self.lines}
        for runs in (self.folder, frame, frames, files):
            yield lambda runs=runs: runs, reading
            yield lambda runs=runs: campaign.load_runs(runs, **reading), reading
            yield lambda runs=runs: campaign.load_runs(runs, **reading), {}
        early = {key: value for key, value in reading.items() if key != "compat"}
        yield lambda: campaign.load_runs(self.folder, **early), reading
        if not self.faulty and reading["order"] == "score":
            dicts = {name: {} for name in self.lines}
            for topic, doc, _, score, name in rows:
                dicts[name].setdefault(topic, {})[doc] = score
            yield lambda: dicts, reading
            yield lambda: campaign.load_runs(dicts), reading

    def labels(self, draw):
        loaded = campaign.load_qrels(self.qrels_file)
        return draw.choice([self.qrels_file, self.qrels, loaded, loaded.to_pandas()])


def drawn_reading(draw):
    return {
        "compat": draw.choice([None, "trec_eval-9", "trec_eval-9", "trec_eval-10"]),
        "order": draw.choice(["score", "score", "rank"]),
        "invalid": draw.choice(["fail", "skip", "repair"]),
    }


def options(settings):
    return [word for key, value in settings.items() if value for word in (f"--{key}", value)]


def outcome(call, *arguments, **settings):
    """None for a refusal. Arguments that are functions are called first."""
    try:
        return call(*(each() if callable(each) else each for each in arguments), **settings)
    except campaign.InputError:
        return None


@pytest.mark.parametrize("seed", range(40))
def test_evaluate_gives_the_commands_scores(cli, write, seed):
    draw = random.Random(seed)
    field, reading = Field(draw, write), drawn_reading(draw)
    settings = {
        "all_topics": draw.random() < 0.5,
        "grade_map": draw.choice([{}, {-2: 0}, {1: 0}]),
        "top": draw.choice([None, 5]),
    }
    words = options(
        {**reading, "map": ",".join(f"{a}={b}" for a, b in settings["grade_map"].items())}
    )
    words += [word for name in MEASURES for word in ("-m", name)]
    if settings["all_topics"]:
        words.append("-c")
    if settings["top"]:
        words += ["-M", settings["top"]]
    results = [
        outcome(campaign.evaluate, field.labels(draw), runs, MEASURES, **settings, **rest)
        for runs, rest in field.forms(reading)
    ]
    words += ["-q", "--format", "csv"]
    rows = cli("eval", field.qrels_file, field.folder, *words, code=int(results[0] is None)).rows
    expected = [(row["run"], row["topic"], row["measure"], float(row["value"])) for row in rows]
    for scores in results:
        runs = enumerate(scores.runs if scores else ())
        found = [
            (run, *row) for at, run in runs for row in scores.rows(at, topics=True, overall=True)
        ]
        assert found == expected


@pytest.mark.parametrize("seed", range(12))
def test_pool_gives_the_commands_pairs(cli, write, seed):
    draw = random.Random(seed)
    field, reading = Field(draw, write), drawn_reading(draw)
    del reading["compat"]
    pools = [outcome(campaign.pool, runs, 3, **rest) for runs, rest in field.forms(reading)]
    out = cli("pool", field.folder, "-k", 3, *options(reading), code=int(pools[0] is None)).out
    for pool in pools:
        assert [" ".join(pair) for pair in (pool.pairs if pool else ())] == out.splitlines()


def as_csv(table):
    return format_csv(*table.records())


def noticed(call, *arguments, **settings):
    """The result, and its warnings as a command prints them."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", campaign.InputNotice)
        result = call(*arguments, **settings)
    return result, "".join(f"notice: {each.message}\n" for each in caught)


def files_in(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder): path.read_bytes() for path in files}


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("command", "words", "settings"),
    [
        ("compare", "-m P@5 --baseline r0", {"measures": "P@5", "baseline": "r0"}),
        (
            "compare",
            f"--test bootstrap --trials 200 --seed {2**63 - 1} -J",
            {"test": "bootstrap", "trials": 200, "seed": 2**63 - 1, "judged_only": True},
        ),
        ("reliability", "--difference 0.1 -l 2", {"differences": 0.1, "threshold": 2}),
        ("curves", "-q --raw", {"by_topic": True, "raw": True}),
        ("curves", "-M 5", {"top": 5}),
    ],
)
def test_analyses_give_the_commands_rows(cli, write, command, words, settings, seed):
    draw = random.Random(seed)
    field, reading = Field(draw, write), drawn_reading(draw)
    tables = [
        outcome(getattr(campaign, command), field.labels(draw), runs, **settings, **rest)
        for runs, rest in field.forms(reading)
    ]
    line = command, field.qrels_file, field.folder, *words.split(), *options(reading)
    out = cli(*line, "--format", "csv", code=int(tables[0] is None)).out
    assert {as_csv(table) if table else "" for table in tables} == {out}


@pytest.fixture
def project(cli, tiny, tmp_path):
    """The tiny example, with a second assessor's qrels, and the example that people judge."""
    shutil.copytree(ROOT / "examples" / "corpus", tmp_path / "corpus")
    lines = (tiny / "qrels.txt").read_text().splitlines()
    other = (f"{line.rpartition(' ')[0]} {at % 2}\n" for at, line in enumerate(lines))
    Path("other.txt").write_text("".join(other))
    Path("short.txt").write_text(ranked("a b", tag="short"))


TINY, JUDGED, PEOPLE = "tiny/campaign.yaml", "tiny/qrels.txt", "corpus/people.yaml"
FILES = ["tiny/runs", "short.txt"]
SAME_TABLE = {
    f"eval {JUDGED} tiny/runs short.txt -q -m all_trec --compat trec_eval-9": lambda: (
        campaign.evaluate(JUDGED, FILES, "all_trec", compat="trec_eval-9").long()
    ),
    f"eval {JUDGED} tiny/runs -m G -m map": lambda: campaign.evaluate(
        JUDGED, "tiny/runs", ["G", "map"], by_topic=False
    ).long(),
    f"compare {JUDGED} tiny/runs short.txt": lambda: campaign.compare(JUDGED, FILES),
    f"reliability {JUDGED} tiny/runs short.txt": lambda: campaign.reliability(JUDGED, FILES),
    f"curves {JUDGED} tiny/runs short.txt": lambda: campaign.curves(JUDGED, FILES),
    f"agreement {JUDGED} other.txt": lambda: campaign.agreement(JUDGED, "other.txt"),
    f"agreement other.txt {JUDGED} --matrix": lambda: campaign.confusion("other.txt", JUDGED),
    "check tiny/runs short.txt": lambda: campaign.check(FILES),
    "check tiny": lambda: campaign.check("tiny"),
    f"plan {TINY} --depths 1,2": lambda: campaign.plan_tracks(TINY, depths=[1, 2]).table(
        brief=True
    ),
    f"judgments status {PEOPLE}": lambda: campaign.Ledger(PEOPLE).status(),
}


@pytest.mark.parametrize("line", SAME_TABLE)
def test_a_command_prints_its_calls_table_and_warnings(cli, project, line):
    table, notices = noticed(SAME_TABLE[line])
    printed = cli(*line.split(), "--format", "csv")
    assert printed.out == as_csv(table)
    assert printed.err.partition("tiny: ")[0] == notices
    assert list(table.to_pandas()) == printed.out.splitlines()[0].split(",")
    assert table._repr_html_().startswith("<table>")


SAME_FILES = {
    f"run {TINY} --seed 3 --out out": lambda: campaign.run(TINY, seed=3).save("out"),
    "demo --out out": lambda: campaign.run(demo_config()).save("out"),
    f"generate {TINY} --out out": lambda: campaign.generate(TINY, "out"),
    f"plan {TINY} -o out/next.txt --html out/plan.html": lambda: campaign.plan_tracks(
        TINY, output="out/next.txt", html="out/plan.html"
    ),
    "pool -k 5 --table tiny/runs.tsv --exclude other.txt -o out/pool.txt": lambda: campaign.pool(
        (), 5, table="tiny/runs.tsv", exclude="other.txt", output="out/pool.txt"
    ),
    f"judgments export {PEOPLE} --sheet --limit 5 -o out/sheet.csv": lambda: campaign.Ledger(
        PEOPLE
    ).sheet("out/sheet.csv", limit=5),
}


@pytest.mark.parametrize("line", SAME_FILES)
def test_a_command_writes_its_calls_files(cli, project, line):
    Path("out").mkdir()
    cli(*line.split())
    expected = files_in("out")
    shutil.rmtree("out")
    Path("out").mkdir()
    SAME_FILES[line]()
    assert files_in("out") == expected != {}


def test_init_agrees(cli, tiny):
    (tiny / "campaign.yaml").unlink()
    cli("init", tiny)
    expected = files_in(tiny)
    (tiny / "campaign.yaml").unlink()
    made = campaign.init(tiny)
    assert files_in(tiny) == expected
    assert (made.config, made.table) == (tiny / "campaign.yaml", None)
    assert set(made.to_dict()["role"]) >= {"run", "qrels", "topics", "table"}


def test_calibrate_agrees(cli, project):
    printed = cli("calibrate", TINY, "-o", "twin.yaml", "--groups", 4, "--format", "csv")
    fitted = campaign.calibrate(TINY, groups=4)
    assert printed.out == as_csv(fitted)
    twins = campaign.load_config(fitted.config), campaign.load_config("twin.yaml")
    assert twins[0].campaign == twins[1].campaign


def test_replay_and_its_timeline_agree(cli, project):
    cli("run", TINY, "--out", "out")
    assert campaign.replay("out").identical
    shutil.copy("other.txt", JUDGED)
    replayed = campaign.replay("out")
    assert cli("replay", "out", "--format", "csv", code=1).out == as_csv(replayed)
    assert replayed.changed_inputs == {"qrels.txt": "changed"}
    played, notices = noticed(campaign.timeline, "out", steps=3)
    printed = cli("replay", "out", "--timeline", "--steps", 3, "--format", "csv")
    assert (printed.out, printed.err) == (as_csv(played), notices)


def test_a_sweep_agrees_as_a_dict(cli, write):
    config = {"tracks": [{"runs": SMALL, "studies": {}}], "sweep": {"vary": {"pool.depth": [2, 4]}}}
    cli("run", write("c.yaml", json.dumps(config)), "--out", "out", "--jobs", 1)
    assert as_csv(campaign.sweep(config, jobs=1)) == Path("out/sweep.csv").read_text()


def test_the_listings_agree(cli, tiny):
    topics = [topic.as_dict() for topic in campaign.load_topics(tiny / "topics.txt")]
    assert json.loads(cli("topics", tiny / "topics.txt").out) == topics
    assert json.loads(cli("schema").out) == reference.config_schema()
    for command, rows in (
        ("measures", reference.measure_rows),
        ("strategies", reference.strategy_rows),
    ):
        printed = json.loads(cli(command, "--format", "json").out)
        assert [tuple(row.values()) for row in printed] == rows()


def test_the_ledger_agrees_step_by_step(cli, project):
    """The commands work on one copy, and a single object on another."""
    shutil.copytree("corpus", "copy")
    ledger = campaign.Ledger("copy/people.yaml")

    def command(verb, *words):
        return cli("judgments", verb, PEOPLE, *words).out

    def same_state():
        columns = ["topic", "docid", "assessor", "grade", "kind", "origin"]
        ours, theirs = (each.export(full=True) for each in (ledger, campaign.Ledger(PEOPLE)))
        assert ours.to_pandas()[columns].equals(theirs.to_pandas()[columns])
        status = cli("judgments", "status", PEOPLE, "--format", "csv").rows
        for column in ("judgments", "to_do", "relevant", "judged"):
            assert ledger.status().to_dict()[column] == [int(row[column]) for row in status]

    cli("judge", PEOPLE, "--assessor", "first", stdin=b"1\n0\n")
    for grade in (1, 0):
        ledger.answer("first", *ledger.hand("first")[0], grade)
    cli("judge", "copy/people.yaml", "--assessor", "first")  # leaving gives up the pair in hand
    same_state()
    sheet = ledger.sheet(assessor="second", limit=6)
    assert command("export", "--sheet", "--assessor", "second", "--limit", 6) == as_csv(sheet)
    filled = sheet.to_pandas().head(4).assign(grade=[0, 1, 1, None])
    filled.to_csv("filled.csv", index=False)
    assert "Imported 3 records" in command("import", "filled.csv", "--assessor", "second")
    assert ledger.import_judgments(filled, "second").to_dict()["grade"] == [0, 1, 1]
    same_state()
    assert f"Returned {ledger.recall('second')} pairs" in command("recall", "--assessor", "second")
    assert f"Withdrew {ledger.withdraw('first').answers} " in command(
        "withdraw", "--assessor", "first"
    )
    same_state()
    assert f"for {ledger.take_back(1).answers} answers" in command("withdraw", "--undo", 1)
    assert f"Withdrew {ledger.withdraw_import(1).answers} " in command("withdraw", "--import", 1)
    same_state()
    assert command("export", "--current") == as_csv(campaign.Ledger(PEOPLE).export(current=True))


def test_every_command_is_compared_with_its_call():
    """`serve` judges through the same `Session` as `judge`, and tests/web drives it."""
    in_tables = {line.split()[0] for line in (*SAME_TABLE, *SAME_FILES)}
    alone = {"init", "calibrate", "replay", "topics", "schema", "measures", "strategies", "judge"}
    assert set(COMMANDS) - in_tables - alone == {"serve"}


@pytest.mark.parametrize("seed", range(12))
def test_judge_study_and_plan_follow_the_same_config(write, seed):
    draw = random.Random(seed)
    field, reading = Field(draw, write), drawn_reading(draw)
    limits = draw.choice([{}, {}, {"max_documents": 6}, {"id_pattern": r"d\d"}])
    if limits:
        reading["invalid"] = "repair"
    grades = draw.choice([{}, {-2: 0}])
    track = {
        "runs": {
            "files": "runs",
            "invalid": reading["invalid"],
            "order": reading["order"],
            **limits,
        },
        "compat": reading["compat"],
        "relevance": {"map": grades},
        "pool": {"depth": 4},
        "judging": {"truth": "qrels"},
        "measures": MEASURES[:4],
        "studies": {},
    }
    config = write("c.yaml", json.dumps({"tracks": [track]}))
    expected, planned = outcome(campaign.run, config), outcome(campaign.plan, config=config)
    settings = {"depth": 4, "map": grades, "measures": MEASURES[:4], "studies": {}, **limits}
    for runs, rest in draw.sample(list(field.forms(reading)), 4):
        given = {"truth": field.labels(draw), **settings, **rest}
        calls = campaign.study, campaign.judge, campaign.plan
        result, judged, plan = (outcome(call, runs, **given) for call in calls)
        if expected is None:
            assert result is judged is plan is None
            continue
        assert result.table("topic-scores") == expected.table("topic-scores")
        assert list(method(result.track(), 0)) == list(method(expected.track(), 0))
        assert judged.qrels.to_dict() == expected.track().qrels.to_dict()
        assert plan.table() == planned.table()


@pytest.mark.parametrize(
    ("loaded", "asked"),
    [
        ({}, {"order": "rank"}),
        ({"order": "rank"}, {"order": "score"}),
        ({"compat": "trec_eval-9"}, {"compat": "trec_eval-10"}),
        ({"invalid": "repair"}, {"invalid": "skip"}),
    ],
)
def test_what_loading_cannot_undo_is_refused(write, loaded, asked):
    runs, qrels = campaign.load_runs(write("run", ranked("a b")), **loaded), {"1": {"a": 1, "b": 0}}
    with pytest.raises(campaign.InputError, match="cannot be undone"):
        campaign.evaluate(qrels, runs, **asked)
    with pytest.raises(campaign.InputError, match="cannot be undone"):
        campaign.study(runs, recorded=qrels, **asked)


def test_a_dict_has_no_ranks_to_order_by():
    with pytest.raises(campaign.InputError, match="no ranks"):
        campaign.study({"1": {"a": 1, "b": 2}}, recorded={"1": {"a": 1}}, order="rank")


def test_topics_in_hand_can_be_numbered_by_position():
    result = campaign.study(
        {"1": {"a": 1}},
        recorded={"1": {"a": 1}},
        topics={"77": "tides"},
        numbering={"topics": "position"},
        studies={},
    )
    assert result.track().titles == {"1": "tides"}


@pytest.mark.parametrize("form", ["to_dict", "to_pandas", "to_polars"])
@pytest.mark.parametrize(
    "text",
    [
        "1 0 a 1\n1 0 b -2\n1 0 c -1\n",
        "1 a 1 1 1\n1 b 0 1 0.5\n1 c 1 1 0.1\n1 z 1 1 0.5\n2 a 1 0 1\n",
        "1 0 c 3 1\n1 0 z 3 -1\n1 0 b 2 0\n1 0 a 1 1\n",
        "01 0756 0 0\n01 12 0 0\n",
    ],
    ids=["negative grades", "prels", "strata", "classic"],
)
def test_qrels_load_back_equal(write, text, form):
    qrels = campaign.load_qrels(write("qrels", text))
    again = campaign.load_qrels(getattr(qrels, form)())
    assert again.to_dict() == qrels.to_dict()
    run, measures = {"1": {"a": 4, "b": 3, "c": 2, "0756": 1}}, ["statAP", "xinfAP", "bpref"]
    first, second = (campaign.evaluate(q, run, measures, grade_map={-2: 0}) for q in (qrels, again))
    assert first.to_dict() == second.to_dict()


@pytest.mark.parametrize("form", ["to_dict", "to_pandas", "to_polars"])
def test_runs_and_a_judged_sample_load_back_equal(tiny, form):
    runs = campaign.load_runs(table=tiny / "runs.tsv")
    again = campaign.load_runs(getattr(runs, form)())
    assert (again.run_metadata, again.to_dict()) == (runs.run_metadata, runs.to_dict())
    sample = campaign.judge(runs, tiny / "qrels.txt", depth=5, strategy="uniform", budget=4).qrels
    assert campaign.load_qrels(getattr(sample, form)()).to_dict() == sample.to_dict()


@pytest.mark.parametrize("missing", [None, float("nan"), pd.NA, "", "?"])
def test_a_missing_grade_is_pooled_but_unjudged(missing):
    frame = pd.DataFrame({"qid": "1", "docno": ["a", "b", "c"], "label": [1, missing, "L2"]})
    with pytest.warns(campaign.InputNotice, match="no grade is given for 1 pair"):
        assert campaign.load_qrels(frame).to_dict()["relevance"] == [1, -1, 2]


@pytest.mark.parametrize("missing", [None, float("nan"), pd.NA])
def test_a_missing_value_never_becomes_text(missing):
    topics = pd.DataFrame({"qid": [1, 2], "query": ["a", "b"], "description": ["c", missing]})
    assert [topic.description for topic in campaign.load_topics(topics)] == ["c", ""]
    for column in ("qid", "docno", "name"):
        frame = pd.DataFrame(
            {"qid": "1", "docno": ["a", "b"], "score": 1, "name": "x"}, dtype=object
        )
        frame.loc[1, column] = missing
        with pytest.raises(campaign.InputError, match="is missing"):
            campaign.load_runs(frame)
    runs = campaign.load_runs({"1": {"a": 1}}, groups={"run": missing})
    assert runs.run_metadata[0].group is None


QRELS, RUN = {"1": {"a": 1, "b": 0}}, {"1": {"a": 2, "b": 1}}


@pytest.mark.parametrize("jobs", [-1, -99, 0, 2])
def test_any_whole_number_of_jobs_works(jobs):
    runs = {"x": RUN, "y": RUN}
    assert campaign.evaluate(QRELS, runs, "map", jobs=jobs)["map"] == {"x": 1, "y": 1}
    assert campaign.study(runs, recorded=QRELS, jobs=jobs).track().scores["map"]["y"] == 1


CALLS = {
    "evaluate": (
        {"qrels": QRELS, "runs": RUN},
        "measures threshold gains grade_map judged_only top compat all_topics invalid order jobs",
    ),
    "pool": ({"runs": RUN, "depth": 1}, "runs_per_group invalid order table exclude output"),
    "load_runs": ({"source": RUN}, "table groups pooled jobs"),
    "compare": (
        {"qrels": QRELS, "runs": {"x": RUN, "y": RUN}},
        "measures test alpha correction trials seed baseline",
    ),
    "reliability": (
        {"qrels": QRELS | {"2": {"a": 1}}, "runs": {"x": RUN, "y": RUN}},
        "differences alpha power trials bin_width seed",
    ),
    "curves": ({"qrels": QRELS, "runs": RUN}, "raw by_topic"),
    "confusion": ({"reference": QRELS, "labels": QRELS}, ""),
    "rank_correlation": ({"reference": {"x": 1, "y": 2}, "other": {"x": 1, "y": 2}}, ""),
    "load_config": ({"config": {"tracks": [{"runs": "runs"}]}}, ""),
    "load_topics": ({"source": {"1": "a"}}, ""),
    "judge": ({"runs": RUN, "truth": QRELS, "depth": 1}, "seed jobs pool topics measures compat"),
    "plan": ({"runs": RUN, "recorded": QRELS}, "depths money hours track seeds miss seed config"),
}


@pytest.mark.parametrize("name", CALLS)
@pytest.mark.parametrize(
    "bad",
    [object(), [object()], [[1]], [(1, 2)], {"x": object()}, {"x": {"y": [1]}}, b"x", -1.5, len],
)
def test_a_value_of_the_wrong_kind_is_refused(name, bad):
    usual, others = CALLS[name]
    for key in [*usual, *others.split()]:
        if key in ("source", "topics") and isinstance(bad, dict) and name != "load_runs":
            continue  # any value can be written as a title
        with pytest.raises(campaign.InputError):
            getattr(campaign, name)(**{**usual, key: bad})


@pytest.mark.parametrize(
    ("runs", "message"),
    [
        (pd.DataFrame([[1, "a", 1, 2]], columns=["qid", "docno", "score", "score"]), "two columns"),
        (pd.DataFrame({"qid": [1], "query_id": [2], "docno": "a", "score": 1}), "they differ"),
        ({"qid": [1, 1], "docno": ["a"], "score": [1]}, "differ in length"),
        ({"1": {"\ud800": 1}}, "half a character"),
        ([RUN, {}], "run2: there are no rows"),
    ],
)
def test_a_doubtful_table_is_refused(runs, message):
    with pytest.raises(campaign.InputError, match=message):
        campaign.load_runs(runs)


def test_a_run_is_not_taken_for_qrels():
    run = pd.DataFrame({"qid": "1", "docno": ["a", "b"], "rank": [0, 1], "score": [2, 1]})
    with pytest.raises(campaign.InputError, match="swapped"):
        campaign.load_qrels(run)


def test_paths_may_come_from_a_generator(tiny):
    names = campaign.load_runs(tiny / "runs").names
    assert sorted(campaign.evaluate(tiny / "qrels.txt", (tiny / "runs").glob("*")).runs) == (
        sorted(names)
    )
