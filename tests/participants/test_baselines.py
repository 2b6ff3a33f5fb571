import json
import math
import random
from collections import Counter
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from helpers import ROOT, graded, in_order, near, ranked, table

import campaign
from campaign.config.loading import load_config
from campaign.config.runs import Numbering, Runs
from campaign.core.strings import Strings
from campaign.core.workers import SERIAL, Workers
from campaign.formats.documents import parse_documents
from campaign.formats.source import read_source
from campaign.participants.baselines import baseline_runs
from campaign.participants.index import CorpusWords
from campaign.participants.retrieval import Searcher
from campaign.participants.tokens import Analyzer
from campaign.track.baselines import TrackBaselines
from campaign.track.corpus import load_corpus
from campaign.track.inputs import load_track
from campaign.track.read_log import ReadLog
from campaign.track.spec import TrackSpec

BM25S_MAP = {
    "adi": 0.415,
    "cacm": 0.346,
    "cisi": 0.221,
    "cran": 0.306,
    "med": 0.532,
    "npl": 0.287,
    "time": 0.603,
}
JUDGED_TOPICS = {"adi": 35, "cacm": 52, "cisi": 76, "cran": 225, "med": 30, "npl": 93, "time": 83}
FARM = {"a": "fox fox hen", "b": "hen egg", "c": "egg egg egg cow"}


def grid(*entries):
    return baseline_runs(Runs.model_validate({"baselines": list(entries)}).baselines)


def search(docs, query, model, **settings):
    words = CorpusWords()
    for text in docs.values():
        words.add(text)
    searcher = Searcher(Strings.of(docs), words, ("1",), {"title": [query]})
    (run,) = searcher.runs(grid({"model": model, **settings}), SERIAL)
    return dict(zip(run.docs.tolist(), run.scores.tolist(), strict=True))


@pytest.fixture(scope="module")
def drawn():
    """Documents and a query, with repeats, an empty document and a term in most documents."""
    draw, terms = random.Random(4), [f"w{n}" for n in range(12)]
    weights = [1 / n for n in range(1, 13)]
    docs = {f"d{n}": " ".join(draw.choices(terms, weights, k=n % 13)) for n in range(30)}
    return docs, "w0 w3 w3 w3 w7 w9 w9 unseen"


@pytest.fixture
def track(write):
    """Writes a small track, with keys and files replaced as asked."""

    def config(files=(), **keys):
        texts = {
            "docs": "".join(f"{doc}\t{text}\n" for doc, text in FARM.items()),
            "topics": "1\tfox hen\n",
            "qrels": graded("a=1 b=0"),
        }
        for name, text in (texts | dict(files)).items():
            write(name, text)
        settings = {
            "topics": "topics",
            "corpus": "docs",
            "runs": {"baselines": "bm25"},
            "judging": {"recorded": "qrels"},
            "studies": {},
        }
        return write("c.yaml", json.dumps({"tracks": [settings | keys]}, indent=1))

    return config


def read(config, workers=SERIAL):
    return load_track(TrackSpec(load_config(config), 0), workers)


def test_terms():
    text = "The U.S. doesn't like Running-dogs_2 or ﬁsh"
    assert Analyzer().terms(text) == ["u", "like", "run", "dog", "2", "fish"]
    assert Analyzer("none", "none").terms("The CAFE\u0301S किताबें") == ["the", "cafés", "किताबें"]
    assert Analyzer("le les", "french").terms("Les chevaux the") == ["cheval", "the"]


def test_scores_worked_by_hand():
    assert search(FARM, "fox hen hen", "nnn.nnn") == {"a": 4, "b": 2}
    assert search(FARM, "fox hen", "bnn.btn") == near({"a": math.log(4.5), "b": math.log(1.5)})
    # a is (1.6931, 1) / 1.9664, b is (1, 1) / 1.4142, and the query (1.0986, 0.4055) / 1.1710.
    assert search(FARM, "fox hen", "lnc.ltc") == near({"a": 0.9839, "b": 0.2448})
    # a has the mean length, so its score is ln(1 + 2.5 / 1.5) · 2 / 3.2.
    assert search(FARM, "fox", "bm25") == near({"a": 0.6130})
    # With μ = |C|, the prior of a term is its count in the corpus: 2 for both.
    likelihood = {"a": math.log(4 / 12 * 3 / 12), "b": math.log(2 / 11 * 3 / 11)}
    assert search(FARM, "fox hen", "dirichlet", mu=9) == near(likelihood, 9)


@pytest.mark.parametrize("letters", ["".join(each) for each in product("nbla", "ntip", "nc")])
def test_smart_against_loops(drawn, letters):
    docs, query = drawn
    df = Counter(term for text in docs.values() for term in set(text.split()))

    def vector(text, scheme):
        counts = Counter(term for term in text.split() if term in df)
        weights = {}
        for term, tf in counts.items():
            top, idf = max(counts.values()), math.log(len(docs) / df[term])
            odds = max(0, math.log((len(docs) - df[term]) / df[term]))
            local = {"n": tf, "b": 1, "l": 1 + math.log(tf), "a": 0.5 + 0.5 * tf / top}
            weights[term] = local[scheme[0]] * {"n": 1, "t": idf, "i": idf, "p": odds}[scheme[1]]
        norm = math.hypot(*weights.values()) if scheme[2] == "c" else 1
        return {term: weight / (norm or 1) for term, weight in weights.items()}

    for of_docs, of_query in ((letters, "ltc"), ("lnc", letters)):
        asked, expected = vector(query, of_query), {}
        for doc, text in docs.items():
            held = vector(text, of_docs)
            if shared := held.keys() & asked.keys():
                expected[doc] = sum(held[term] * asked[term] for term in shared)
        assert search(docs, query, f"{of_docs}.{of_query}") == near(expected, 9)


def test_dirichlet_against_loops(drawn):
    docs, query = drawn
    cf = Counter(" ".join(docs.values()).split())
    asked = [term for term in query.split() if term in cf]
    expected = {
        doc: sum(math.log((w.count(t) + 20 * cf[t] / cf.total()) / (len(w) + 20)) for t in asked)
        for doc, text in docs.items()
        if set(w := text.split()) & set(asked)
    }
    assert search(docs, query, "dirichlet", mu=20) == near(expected, 9)


def test_a_cut_through_ties_keeps_the_order_of_run_files(drawn):
    whole = search(*drawn, "bnn.bnn")
    assert list(whole) == in_order(whole)
    for length in (1, 4, 9):
        assert list(search(*drawn, "bnn.bnn", length=length)) == list(whole)[:length]


def test_trec_eval_9_ties_scores_that_are_equal_in_32_bits(track):
    files, runs = {"docs": "a\tfox\nb\tfox cow\n"}, {"baselines": {"model": "bm25", "b": 1e-9}}
    assert read(track(files, runs=runs)).runs.runs[0].docs.tolist() == ["a", "b"]
    old = read(track(files, runs=runs, compat="trec_eval-9"))
    assert old.runs.runs[0].docs.tolist() == ["b", "a"]


def test_names_and_groups():
    runs = grid(
        "BM25",
        {"model": ["bm25", "dirichlet"], "k1": [0.9, 1.2]},
        {"model": "lnc.ltc", "query": "description+title", "stemmer": "none", "length": 50},
        {"model": "bm25", "name": "mine", "group": "us", "k1": 2, "stopwords": ["none", "a an"]},
    )
    assert [(run.metadata.name, run.metadata.group) for run in runs] == [
        ("bm25", "bm25"),
        ("bm25-k0.9", "bm25"),
        ("dirichlet", "dirichlet"),
        ("lnc.ltc-td-nostem-top50", "smart"),
        ("mine-nostop", "us"),
        ("mine-stop2", "us"),
    ]


@pytest.mark.parametrize(
    ("baselines", "message"),
    [
        ("bm52", "Did you mean `bm25`?"),
        ("lxc.ltc", "n/b/l/a, then n/t/i/p, then n/c"),
        ({"k1": 1}, "model: this key is required"),
        ({"model": "bm25", "b": 2}, "less than or equal to 1"),
        ({"model": "bm25", "k1": []}, "the list is empty"),
        ({"model": "dirichlet", "mu": 0}, "greater than or equal to 0.001"),
        ({"model": "lnc.ltc", "mu": 10}, "`mu` is a setting of dirichlet"),
        ({"model": "bm25", "stemer": "none"}, "Did you mean `stemmer`?"),
        ({"model": "bm25", "stemmer": "englsh"}, "Did you mean `english`?"),
        ({"model": "bm25", "stopwords": ["the", "of"]}, "with spaces between"),
        ({"model": "bm25", "query": "titel"}, "Did you mean `title`?"),
        ({"model": "bm25", "query": "narrative"}, "no topic has a narrative. Set `query: title`"),
        ({"model": "bm25", "name": "my run"}, "Write one word"),
        (["bm25", {"model": "dirichlet", "name": "bm25"}], "2 baselines are named `bm25`"),
        (
            {"model": "bm25", "k1": [*range(1000)], "b": [0.5] * 1000, "length": [9] * 1000},
            "1,000,000,000 runs, over the limit of 1,000",
        ),
    ],
)
def test_bad_settings(cli, track, baselines, message):
    config = track(runs={"baselines": baselines})
    assert message in cli("run", config, code=1).err
    checked = cli("check", config, code=1)
    assert message in checked.out + checked.err


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"corpus": None}, "Give `corpus: FILES`"),
        ({"corpus": "nowhere/*"}, "no file matches `nowhere/*`"),
        ({"topics": None}, "Give `topics`"),
        ({"runs": {"baselines": "bm25", "synthetic": {}}}, "Give each kind a track"),
        ({"files": {"qrels": graded("1=1 2=0 3=0")}}, "set `numbering: {documents: position}`"),
        ({"numbering": {"documents": "position"}}, "remove `documents: position`"),
        ({"files": {"docs": "a\tx\na\ty\n"}}, "docs:2: document `a` is also on line 1"),
        (
            {"files": {"docs": ".I 7\n.W\nfox\n", "qrels": graded("7=1 07=0")}},
            "document `7` in two spellings, with two grades",
        ),
        (
            {"files": {"r": ranked("a", tag="bm25")}, "runs": {"baselines": "bm25", "files": "r"}},
            "a submitted run has the name of a baseline",
        ),
    ],
)
def test_bad_tracks(cli, track, keys, message):
    assert message in cli("run", track(**keys), code=1).err
    checked = cli("check", track(**keys), code=1)
    assert message in checked.out + checked.err


def test_a_baseline_that_finds_nothing_is_refused(cli, track):
    assert "retrieves nothing" in cli("run", track({"topics": "1\tthe unseen\n"}), code=1).err


@pytest.mark.parametrize("model", ["bm25", "dirichlet", "atc.atc"])
def test_small_gaps_give_notices(track, model):
    files = {
        "topics": '{"id": 1, "title": "fox"}\n{"id": 2, "title": "the"}\n{"id": 3, "desc": "x"}',
        "qrels": graded("a=1 gone=1") + graded("b=1", "2") + graded("c=1", "3"),
    }
    inputs = read(track(files, runs={"baselines": model}))
    assert inputs.runs.runs[0].lengths.tolist() == [1, 0, 0]
    assert [each.kind for each in inputs.notices] == ["absent-documents", "no-query", "no-match"]


def test_padded_numbers_match_in_qrels_and_in_submitted_runs(track):
    files = {"docs": ".I 7\n.W\nfox\n.I 10\n.W\ncow\n", "qrels": graded("007=1 10=0")}
    config = track(files | {"r": ranked("10 07")}, runs={"baselines": "bm25", "files": "r"})
    assert campaign.run(config).tracks[0].scores["map"] == {"run": 0.5, "bm25": 1}


def test_word_counts_are_read_only_when_needed(track, tmp_path):
    files, cost = {"r": ranked("a b")}, {"seconds_per_word": 1, "words_per_document": 9}
    by_word = {"recorded": "qrels", "cost": cost}
    unread, counted = read(track(files, runs="r")), read(track(files, runs="r", judging=by_word))
    assert unread.words is None
    assert tmp_path / "docs" not in unread.hashes
    assert counted.words == {"a": 3, "b": 2, "c": 4}
    assert tmp_path / "docs" in counted.hashes
    assert read(track(runs="r", corpus=None, judging=by_word)).words is None


def test_the_example(cli, tmp_path):
    config = ROOT / "examples" / "corpus" / "campaign.yaml"
    assert "0 errors" in cli("check", config).out
    cli("run", config, "--out", "out")
    assert len(table(tmp_path / "out/corpus/scores.csv", measure="map")) == 7
    assert "documents.jsonl" in (tmp_path / "out/manifest.json").read_text()
    for one, many in zip(read(config).runs.runs, read(config, Workers(3)).runs.runs, strict=True):
        assert one.docs.tolist() == many.docs.tolist()


def classic(name, **changes):
    """A spec for a classic collection's first track, with `bm25` as its only run."""
    config = load_config(ROOT / "configs" / f"{name}.yaml")
    first = config.campaign.tracks[0]
    (plain,) = (run for run in baseline_runs(first.runs.baselines) if run.metadata.name == "bm25")
    runs = Runs.model_validate({"baselines": {"model": "bm25", "query": plain.query}})
    tracks = [first.model_copy(update={"runs": runs, **changes})]
    narrowed = config.campaign.model_copy(update={"tracks": tracks})
    return TrackSpec(replace(config, campaign=narrowed), 0)


def mean_average_precision(rankings, labels):
    relevant = {topic: set() for topic in labels.topics}
    for topic, doc in labels.pairs.subset(labels.grade > 0):
        relevant[topic].add(doc)
    total = 0
    for ranking, wanted in zip(rankings, relevant.values(), strict=True):
        ranks = [rank for rank, doc in enumerate(ranking, 1) if doc in wanted]
        total += sum(found / rank for found, rank in enumerate(ranks, 1)) / len(wanted)
    return total / len(relevant)


@pytest.mark.parametrize("name", BM25S_MAP)
def test_bm25_on_the_classic_collections(data, name):
    bm25s = pytest.importorskip("bm25s")
    spec = classic(name)
    inputs = load_track(spec, SERIAL)
    (run,) = inputs.runs.runs
    ours = mean_average_precision(np.split(run.docs.tolist(), run.offsets[1:-1]), inputs.labels)
    assert len(run.topics) == JUDGED_TOPICS[name]
    assert ours == pytest.approx(BM25S_MAP[name], abs=0.03)

    file = read_source(spec.config.folder / spec.config.expand(spec.track.corpus[0]))
    terms, peer = Analyzer().terms, bm25s.BM25(k1=1.2, b=0.75)
    peer.index([terms(doc.text) for doc in parse_documents(file).documents], show_progress=False)
    (texts,) = TrackBaselines(spec, ReadLog()).queries(run.topics, inputs.topics).values()
    ids, rankings = list(load_corpus(spec, SERIAL, ReadLog()).position), []
    for text in texts:
        scores = peer.get_scores(terms(text))
        rankings.append(in_order({ids[at]: scores[at] for at in np.flatnonzero(scores)})[:1000])
    assert ours == pytest.approx(mean_average_precision(rankings, inputs.labels), abs=0.005)


@pytest.mark.parametrize(("name", "setting"), [("cran", "topics"), ("time", "documents")])
def test_collections_numbered_by_position_are_refused_without_the_setting(data, name, setting):
    with pytest.raises(campaign.InputError, match=f"numbering: {{{setting}: position}}"):
        load_track(classic(name, numbering=Numbering()), SERIAL)


def test_cacm_qrels_lose_their_padding(data):
    inputs = load_track(classic("cacm"), SERIAL)
    assert "756" in inputs.labels.pairs.docs.tolist()
    assert "absent-documents" not in [each.kind for each in inputs.notices]


def test_cran_grades_are_turned_round(data):
    labels = load_track(classic("cran"), SERIAL).labels
    assert Counter(labels.grade.tolist()) == {4: 128, 3: 387, 2: 734, 1: 363, 0: 225}


def test_time_names_two_documents_that_it_lacks(data):
    assert any("424, 425" in str(each) for each in load_track(classic("time"), SERIAL).notices)


@pytest.mark.parametrize("name", ["adi", "med"])
def test_a_classic_config_runs_a_whole_campaign(data, name):
    published, pooled = campaign.run(ROOT / "configs" / f"{name}.yaml").tracks
    assert published.scores["map"]["bm25"] == pytest.approx(BM25S_MAP[name], abs=0.03)
    assert pooled.scores["map"]["bm25"] > published.scores["map"]["bm25"]
    assert {each.group for each in pooled.run_metadata} == {"bm25", "dirichlet", "smart"}
