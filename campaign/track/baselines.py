"""A track's baselines: their queries, their limits, and their place beside submitted runs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from campaign.core.choices import Compat
from campaign.core.problems import counted, listing, notice, quoted
from campaign.core.runs import Run, RunSet
from campaign.core.strings import Strings
from campaign.core.topics import Topic, match_topics
from campaign.core.workers import Workers
from campaign.participants.baselines import QUERY_FIELDS, Baseline, baseline_runs
from campaign.participants.field import MAX_ENTRIES
from campaign.participants.retrieval import Searcher
from campaign.track.corpus import Corpus
from campaign.track.read_log import ReadLog
from campaign.track.spec import TrackSpec

_KEYS = ("runs", "baselines")


@dataclass(frozen=True, eq=False)
class TrackBaselines:
    """Checks and runs the baselines of one track."""

    spec: TrackSpec
    log: ReadLog

    @cached_property
    def baselines(self) -> list[Baseline]:
        return baseline_runs(self.spec.track.runs.baselines)

    def join(
        self, submitted: RunSet, topics: Sequence[Topic], corpus: Corpus, workers: Workers
    ) -> RunSet:
        """The submitted runs, and after them the baselines."""
        ids = submitted.topics
        self.check_names(submitted.names)
        self.check_size(len(ids), corpus)
        queries, single = self.queries(ids, topics), self.spec.track.compat is Compat.V9
        searcher = Searcher(Strings.of(corpus.position), corpus.words, ids, queries, single)
        runs = searcher.runs(self.baselines, workers)
        self._check_answers(runs, queries)
        run_metadata = (*submitted.run_metadata, *(each.metadata for each in self.baselines))
        return RunSet(ids, run_metadata, (*submitted.runs, *runs))

    def queries(self, ids: Sequence[str], topics: Sequence[Topic]) -> dict[str, list[str]]:
        """For each `query` setting, one text for each of `ids`."""
        if not topics:
            raise self.spec.refusal(
                "baselines take their queries from topics", "Give `topics`.", *_KEYS
            )
        found = match_topics(ids, [topic.id for topic in topics])
        asked = [topics[at] if at >= 0 else Topic("") for at in found]
        queries = {}
        for setting in dict.fromkeys(each.query for each in self.baselines):
            fields = setting.split("+")
            texts = [" ".join(getattr(topic, name) for name in fields).strip() for topic in asked]
            if texts and not any(texts):
                held = [name for name in QUERY_FIELDS if any(getattr(t, name) for t in asked)]
                remedy = f"Set `query: {'+'.join(held)}`." if held else "Check the topic file."
                raise self.spec.refusal(f"no topic has a {' or '.join(fields)}", remedy, *_KEYS)
            if blank := [topic for topic, text in zip(ids, texts, strict=True) if not text]:
                cause = f"no {' or '.join(fields)} in {counted(len(blank), 'topic')}"
                remedy = f"Baselines with `query: {setting}` score 0 there."
                self.log.notices.append(notice("no-query", f"{cause}: {listing(blank)}", remedy))
            queries[setting] = texts
        return queries

    def check_size(self, topics: int, corpus: Corpus) -> None:
        lengths = (min(each.length, len(corpus.position)) for each in self.baselines)
        if topics * sum(lengths) > MAX_ENTRIES:
            cause = f"topics × runs × length is over the limit of {MAX_ENTRIES:,}"
            raise self.spec.refusal(cause, "Lower one of them.", *_KEYS)

    def check_names(self, submitted: Iterable[str]) -> None:
        if shared := sorted(
            {each.metadata.name for each in self.baselines}.intersection(submitted)
        ):
            cause = f"a submitted run has the name of a baseline: {listing(shared)}"
            raise self.spec.refusal(cause, "Give the baseline another `name`.", *_KEYS)

    def _check_answers(self, runs: Sequence[Run], queries: dict[str, list[str]]) -> None:
        unanswered: dict[tuple[str, ...], list[str]] = {}
        for baseline, run in zip(self.baselines, runs, strict=True):
            name = baseline.metadata.name
            if not len(run.docs):
                cause = f"{quoted(name)} retrieves nothing: no document has a word of any query"
                raise self.spec.refusal(
                    cause, "Check the corpus, the topics and `stopwords`.", *_KEYS
                )
            rankings = zip(run.topics, queries[baseline.query], run.lengths, strict=True)
            if missed := tuple(topic for topic, text, length in rankings if text and not length):
                unanswered.setdefault(missed, []).append(name)
        for missed, names in unanswered.items():
            cause = f"no document has a query term of {counted(len(missed), 'topic')}"
            remedy = f"These baselines score 0 there: {listing(names)}."
            self.log.notices.append(notice("no-match", f"{cause}: {listing(missed)}", remedy))
