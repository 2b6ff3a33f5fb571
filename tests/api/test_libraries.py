"""The real objects of the field's libraries."""

import random

import ir_measures
import polars as pl
import pyarrow as pa
import pytest
from helpers import near, qrels_text, random_campaign, ranked, run_text

import campaign

pytestmark = pytest.mark.filterwarnings("ignore::campaign.InputNotice")

QRELS, RUNS = random_campaign(random.Random(1), grades=(0, 0, 1, 2))


@pytest.fixture(scope="module", autouse=True)
def _library_homes(tmp_path_factory):
    """They make folders when imported."""
    with pytest.MonkeyPatch.context() as patch:
        for name in ("IR_DATASETS_HOME", "PYTERRIER_HOME", "MPLCONFIGDIR"):
            patch.setenv(name, str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture
def files(write):
    runs = [str(write(f"runs/{name}", run_text(run, name))) for name, run in RUNS.items()]
    return str(write("qrels", qrels_text(QRELS))), runs


def scores(qrels, runs):
    return campaign.evaluate(qrels, runs).overall.tolist()


def test_ir_datasets_datasets(files, write):
    ir_datasets = pytest.importorskip("ir_datasets")

    queries = write("queries.tsv", "1\ttidal power\n2\twind\n")
    dataset = ir_datasets.create_dataset(queries_tsv=str(queries), qrels_trec=files[0])
    for qrels in (dataset, dataset.qrels_iter(), dataset.qrels_dict()):
        assert scores(qrels, RUNS) == scores(*files)
    for topics in (dataset, dataset.queries_iter()):
        assert [topic.title for topic in campaign.load_topics(topics)] == ["tidal power", "wind"]


@pytest.mark.parametrize(("method", "expected"), [(1, 0.5897), (2, 0.4167)])
def test_ir_datasets_prels(write, method, expected):
    pytest.importorskip("ir_datasets")
    from ir_datasets.formats import TrecPrels
    from ir_datasets.util import LocalDownload

    file = write("prels", f"1 a 1 1 1\n1 b 0 1 0.5\n1 c 1 {method} 0.1\n1 z 1 1 0.5\n")
    prels, run = TrecPrels(LocalDownload(file), {}), write("run", ranked("a b c"))
    for qrels in (prels, campaign.load_qrels(prels).to_pandas()):
        assert campaign.evaluate(qrels, run, "statAP")["statAP"] == {"run": near(expected)}


def test_ir_datasets_queries_that_have_no_title():
    pytest.importorskip("ir_datasets")
    from ir_datasets.datasets.medline import TrecPmQuery
    from ir_datasets.datasets.trec_cast import Cast2019Query
    from ir_datasets.datasets.wapo import TrecBackgroundLinkingQuery

    turn = Cast2019Query("31_2", "Is it treatable?", 31, 2, "throat cancer", "About cancer.")
    for given in ([turn], pl.DataFrame([turn._asdict()])):
        (topic,) = campaign.load_topics(given)
        assert (topic.id, topic.title) == ("31_2", "Is it treatable?")
    assert "melanoma" in campaign.load_topics([TrecPmQuery("1", "melanoma", "BRAF", "")])[0].title
    with pytest.raises(campaign.InputError, match="known to hold the query"):
        campaign.load_topics([TrecBackgroundLinkingQuery("321", "d1", "a link")])


def test_ir_measures_readers_and_measures(files):
    qrels, runs = files
    measures = [
        ir_measures.AP(rel=2),
        ir_measures.nDCG(gains={0: 0, 1: 1, 2: 3}) @ 10,
        ir_measures.P(judged_only=True) @ 5,
        ir_measures.Bpref,
        ir_measures.NumRelRet,
    ]
    found = campaign.evaluate(
        ir_measures.read_trec_qrels(qrels), ir_measures.read_trec_run(runs[0]), measures
    )
    for measure in measures:
        assert found[measure] == {"run": pytest.approx(measure.calc_aggregate(QRELS, RUNS["r0"]))}
    studied = campaign.study(RUNS, recorded=QRELS, measures=ir_measures.AP, studies={})
    assert studied.track().scores[ir_measures.AP] == campaign.evaluate(*files)["map"]
    with pytest.raises(campaign.InputError, match="not a measure"):
        campaign.evaluate(QRELS, RUNS, ir_measures.ERR @ 20)


def test_pyterrier_frames(files):
    pt = pytest.importorskip("pyterrier")

    qrels, runs = pt.io.read_qrels(files[0]), list(map(pt.io.read_results, files[1]))
    assert campaign.evaluate(qrels, runs).to_dict() == campaign.evaluate(*files).to_dict()
    topics = campaign.load_topics(pt.new.queries(["tidal power"], qid=["7"]))
    assert [(topic.id, topic.title) for topic in topics] == [("7", "tidal power")]


@pytest.mark.filterwarnings("ignore:invalid escape sequence")
def test_ranx_objects(files):
    ranx = pytest.importorskip("ranx")

    qrels, runs = ranx.Qrels.from_file(files[0], "trec"), [ranx.Run(r, n) for n, r in RUNS.items()]
    expected = campaign.evaluate(*files).to_dict()
    for given in (runs, dict(zip(RUNS, runs, strict=True))):
        assert campaign.evaluate(qrels, given).to_dict() == expected
    assert scores(qrels.to_dataframe(), runs[0].to_dataframe()) == scores(qrels, runs[0])
    assert campaign.load_runs([ranx.Run(run) for run in RUNS.values()]).names[1] == "run2"
    with pytest.raises(campaign.InputError, match="two runs are named `r0`"):
        campaign.load_runs([runs[0], runs[0]])


@pytest.mark.parametrize(
    "form",
    [pl.LazyFrame, pa.table, pa.record_batch, lambda data: pl.DataFrame(data).to_dict()],
    ids=["LazyFrame", "Table", "RecordBatch", "dict of Series"],
)
def test_lazy_frames_and_arrow_tables(files, form):
    qrels, runs = campaign.load_qrels(QRELS).to_dict(), campaign.load_runs(RUNS).to_dict()
    assert scores(form(qrels), form(runs)) == scores(*files)
    assert campaign.load_topics(form({"qid": ["1"], "query": ["tides"]}))[0].title == "tides"


def test_a_zstd_file_that_is_cut_short_is_refused(write, tmp_path):
    """Some versions of xopen return what they have read, with no error."""
    from xopen import xopen

    with xopen(file := tmp_path / "run.zst", "wt", threads=0) as packed:
        packed.write("".join(f"1 Q0 d{n:09} 1 1 tagtagtag\n" for n in range(20_000)))
    assert campaign.load_runs(file).longest == 20_000
    with pytest.raises(campaign.InputError, match="cut short"):
        campaign.load_runs(write("cut.zst", file.read_bytes()[:-20]))
