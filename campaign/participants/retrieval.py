"""Baselines made into runs: each query's best documents under each model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from campaign.core.arrays import Floats, Ints, offsets_of, segment_index
from campaign.core.runs import Run, ranking_order
from campaign.core.strings import Strings
from campaign.core.workers import Workers
from campaign.participants.baselines import Baseline
from campaign.participants.index import CorpusWords, Index, Query
from campaign.participants.weighting import Model, bm25, dirichlet, smart


@dataclass(frozen=True, eq=False)
class Searcher:
    """A corpus and its queries, ready to be searched by baselines."""

    docs: Strings
    words: CorpusWords
    topics: tuple[str, ...]
    queries: Mapping[str, Sequence[str]]
    """For each `query` setting, one text a topic."""
    single_precision: bool = False

    def runs(self, baselines: Sequence[Baseline], workers: Workers) -> list[Run]:
        found: dict[Baseline, Run] = {}
        # One index at a time, however many the grid needs.
        for analyzer in dict.fromkeys(each.analyzer for each in baselines):
            sharing = [each for each in baselines if each.analyzer == analyzer]
            index = Index.of(self.words, analyzer)
            settings = {each.query for each in sharing}
            queries = {key: list(map(index.query, self.queries[key])) for key in settings}
            runs = workers.map("Ranking baselines", partial(self._run, index, queries), sharing)
            found.update(zip(sharing, runs, strict=True))
        return [found[each] for each in baselines]

    def _run(self, index: Index, queries: Mapping[str, list[Query]], baseline: Baseline) -> Run:
        model = _model(index, baseline)
        best = [self._best(index, model, q, baseline.length) for q in queries[baseline.query]]
        offsets = offsets_of([len(doc) for doc, _ in best])
        docs = self.docs.take(np.concatenate([doc for doc, _ in best]))
        scores = np.concatenate([score for _, score in best])
        order = ranking_order(segment_index(offsets), scores, docs)
        return Run(self.topics, offsets, docs.take(order), scores[order]).top(baseline.length)

    def _best(self, index: Index, model: Model, query: Query, length: int) -> tuple[Ints, Floats]:
        """Of the documents with a query term, the best `length` and all that tie with the last."""
        rows = index.postings(query)
        matched = np.zeros(index.documents, np.bool_)
        matched[index.doc[rows]] = True
        doc = np.flatnonzero(matched)
        scores = model(query, rows)[doc]
        if self.single_precision:
            scores = scores.astype(np.float32).astype(np.float64)
        if len(doc) <= length:
            return doc, scores
        kept = np.flatnonzero(scores >= np.partition(scores, -length)[-length])
        return doc[kept], scores[kept]


def _model(index: Index, baseline: Baseline) -> Model:
    match baseline.model:
        case "bm25":
            return bm25(index, *baseline.parameters)
        case "dirichlet":
            return dirichlet(index, *baseline.parameters)
        case weighting:
            return smart(index, weighting)
