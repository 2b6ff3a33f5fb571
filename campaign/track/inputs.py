"""Everything that a track reads or generates before any pooling."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Self

from campaign.config.document import Location
from campaign.config.loading import Config
from campaign.config.models import Track
from campaign.core.choices import Compat
from campaign.core.problems import (
    InputError,
    Problem,
    counted,
    listing,
    notice,
    quoted,
    raise_errors,
)
from campaign.core.qrels import Qrels
from campaign.core.records import Record
from campaign.core.runs import Run, RunSet
from campaign.core.topics import Topic, match_topics, merged_topics, sorted_topics, unmatched_topics
from campaign.core.workers import SERIAL, Workers
from campaign.formats.finding import find_files
from campaign.formats.ledger import read_ledger
from campaign.formats.qrels import graded_rows, parse_qrels
from campaign.formats.run_table import parse_run_table
from campaign.formats.runs import RunRules
from campaign.formats.source import Source, read_source
from campaign.formats.topics import parse_topics
from campaign.participants.field import MAX_ENTRIES, Synthetic
from campaign.participants.synthetic import generate
from campaign.submissions.held_runs import under_rules
from campaign.submissions.intake import Intake
from campaign.submissions.reading import read_submissions
from campaign.track.baselines import TrackBaselines
from campaign.track.corpus import Corpus, read_corpus
from campaign.track.document_ids import compare_documents, respelt_labels, respelt_runs
from campaign.track.ledger_labels import LedgerLabels
from campaign.track.model_labels import ModelLabels, ledger_samples
from campaign.track.topic_owners import topic_owners

# If the topic file lacks more of the judged topics than this, the two are numbered differently.
_MOST_UNDESCRIBED = 0.2


@dataclass(frozen=True, eq=False)
class TrackInputs:
    runs: RunSet
    labels: Qrels
    """The truth, or the recorded judgments."""
    titles: dict[str, str]
    notices: list[Problem]
    hashes: dict[Path, str]
    words: Mapping[str, int] | None = None
    """Each corpus document's length in white-space words, by id, where that was asked for."""


@dataclass(eq=False)
class TrackReader:
    config: Config
    index: int
    notices: list[Problem] = field(default_factory=list)
    hashes: dict[Path, str] = field(default_factory=dict)
    ledger: LedgerLabels | None = None
    """Once `labels` has read one."""
    model: ModelLabels | None = None
    """Once `read` has found any."""
    model_label_files: dict[str, int] = field(default_factory=dict)
    """How many labels each of the config's files gave."""
    model_alone: bool = False
    """No person has given a grade, so `read` gave the model's labels in their place."""

    @classmethod
    def each(cls, config: Config) -> list[Self]:
        return [cls(config, index) for index in range(len(config.campaign.tracks))]

    @property
    def track(self) -> Track:
        return self.config.campaign.tracks[self.index]

    def read(
        self, workers: Workers, *, need_words: bool = False, to_score: bool = True
    ) -> TrackInputs:
        settings, topics = self.track.runs, self.topics()
        need_words = need_words and bool(self.track.corpus)
        if settings.synthetic:
            runs, labels = self._generate(settings.synthetic, topics, workers)
            corpus = self.corpus(workers) if need_words else None
        else:
            labels = self._labels_or_model(topics, to_score)
            corpus = self.corpus(workers) if need_words or settings.baselines else None
            if corpus is not None:
                labels = self.labels_on(corpus, labels)
            runs = self.submitted(labels.topics, labels.numeric_ids, workers)
            if corpus is not None and settings.baselines:
                runs = self.baselines().join(respelt_runs(runs, corpus), topics, corpus, workers)
        found = zip(runs.topics, match_topics(runs.topics, [t.id for t in topics]), strict=True)
        titles = {topic: topics[at].title for topic, at in found if at >= 0}
        words = corpus.lengths if corpus is not None and need_words else None
        return TrackInputs(runs, labels, titles, self.notices, self.hashes, words)

    def topics(self) -> list[Topic]:
        written = self.track.topics
        topics = self.config.given.topics if written is None else self._read_topics(written)
        if topics and self.track.numbering.topics == "position":
            return [replace(topic, id=str(number)) for number, topic in enumerate(topics, 1)]
        return topics or []

    def _read_topics(self, written: str) -> list[Topic]:
        if re.search(r"[\n<]", written.strip()):
            lines, at = self.config.document.lines, self._at("topics")
            line = lines.get((*at, "text")) or lines.get(at, 1)
            source = Source(self.config.document.name, b"\n" * (line - 1) + written.encode())
        else:
            source = self.source(written.strip(), "topics")
        return parse_topics(source)

    def _labels_or_model(self, topics: list[Topic], to_score: bool) -> Qrels:
        judging, labels = self.track.judging, None
        try:
            labels = self.labels(topics)
        except InputError as error:
            if (
                judging.truth
                or not judging.model_labels
                or error.problems[0].kind != "no-judgments"
            ):
                raise
        self.model = self.model_labels(labels.topics if labels else ())
        if labels and (labels.judged.any() or not (self.model and to_score)):
            return labels
        if self.model is None:
            raise self.refusal("no pair is labelled", "Check the files.", "judging", "model_labels")
        self.model_alone = True
        if self.ledger:
            return self.model.qrels
        labels = self.model.qrels.for_topics(self.model.qrels.judged_topics)
        if topics:
            self._compare(labels.topics, topics)
        return labels

    def model_labels(self, topics: Sequence[str]) -> ModelLabels | None:
        """Those of the files that the config names, and of any ledger that has been read."""
        track, samples = self.track, [ledger_samples(self.ledger.worklog)] if self.ledger else []
        for number, written in enumerate(track.judging.model_labels):
            source = self.source(written, "judging", "model_labels", number)
            rows, grade, problems = graded_rows(source, fractions=True)
            raise_errors(problems)
            self.notices += problems
            given = rows.where(grade >= 0)
            self.model_label_files[written] = len(given)
            samples.append((given["topic"].tolist(), given["doc"], grade[grade >= 0]))
        found = ModelLabels.of(samples, topics, track.exclude_topics)
        return found and found.mapped(track.relevance.map)

    def labels(self, topics: list[Topic]) -> Qrels:
        judging = self.track.judging
        if judging.ledger:
            return self._ledger_labels(topics)
        key, written = ("truth", judging.truth) if judging.truth else ("recorded", judging.recorded)
        if written is None:
            remedy = "Give `truth: FILE` to simulate judging, `recorded: FILE` or `ledger: FILE`."
            absent = self.refusal("there is no source of judgments", remedy, "judging")
            raise InputError(replace(absent.problems[0], kind="no-judgments"))
        if labels := self.config.given.labels:
            labels = labels.mapped(self.track.relevance.map)
        else:
            labels, notices = parse_qrels(
                self.source(written, "judging", key), self.track.relevance.map
            )
            self.notices += notices
        if not labels.judged.any():
            empty = self.refusal("no pair is judged", "Is it the right file?", "judging", key)
            raise InputError(replace(empty.problems[0], kind="no-judgments"))
        nonrelevant = labels.judged & (labels.grade < self.track.relevance.threshold)
        if judging.truth and judging.complete is None and not nonrelevant.any():
            remedy = (
                "Set `complete: true` if all other pairs are non-relevant, or `complete: false`."
            )
            raise self.refusal("the file has no non-relevant label", remedy, "judging", key)
        labels = labels.for_topics(self._included(labels.judged_topics))
        if topics:
            self._compare(labels.topics, topics)
        return replace(labels, complete=bool(judging.complete))

    @property
    def ledger_path(self) -> Path:
        return self.config.folder / self.config.expand(self.track.judging.ledger or "")

    def ledger_records(self) -> tuple[Path, list[Record]]:
        path = self.ledger_path
        records, self.hashes[path] = read_ledger(path)
        return path, records

    def answered_topics(self) -> tuple[str, ...]:
        if given := self.config.given.runs:
            return under_rules(given, self._rules)[0].topics
        runs = read_submissions(self.intake(None), lambda run: run.topics, SERIAL).accepted()
        return merged_topics(answered for _, answered in runs)

    def _ledger_labels(self, topics: list[Topic]) -> Qrels:
        """The judgments so far, over all of the track's topics. There may be none yet."""
        path, records = self.ledger_records()
        ids = sorted_topics(topic.id for topic in topics)
        if not ids and not self.track.runs.submitted:
            raise self.refusal("baselines take their queries from topics", "Give `topics`.", "runs")
        ids = ids or self.answered_topics()
        self.ledger = LedgerLabels.from_records(self.track, self._included(ids), records)
        self.notices += self.ledger.notices(str(path))
        listed = not self.track.judging.open_panel
        owner = topic_owners(self.track, self.ledger.worklog.topics, self.refusal)
        return self.ledger.qrels(self.track, owner if listed else None)

    @cached_property
    def corpus_files(self) -> list[Path]:
        if not (files := self._matching(self.track.corpus, "corpus")):
            raise self.refusal("no document file is named", "Give `corpus: FILES`.", "corpus")
        return files

    def corpus(self, workers: Workers, *, indexed: bool = True) -> Corpus:
        """Its words are kept only for baselines, and only if they are to be `indexed`."""
        corpus = read_corpus(
            self.corpus_files,
            by_position=self.track.numbering.documents == "position",
            keep_words=indexed and bool(self.track.runs.baselines),
            progress=workers.progress,
        )
        self.hashes |= corpus.hashes
        self.notices += corpus.notices
        return corpus

    def labels_on(self, corpus: Corpus, labels: Qrels) -> Qrels:
        """The labels, held against the corpus. Baselines need them to spell ids as it does."""
        if self.ledger:  # its ids are those of the pool
            return labels
        by_position = self.track.numbering.documents == "position"
        self.notices += compare_documents(labels, corpus, self.refusal, by_position=by_position)
        if not self.track.runs.baselines:
            return labels
        judging = self.track.judging
        key = "truth" if judging.truth else "recorded"
        return respelt_labels(labels, corpus, lambda *words: self.refusal(*words, "judging", key))

    def baselines(self) -> TrackBaselines:
        return TrackBaselines(self.track, self.refusal, self.notices)

    def intake(self, topics: tuple[str, ...] | None) -> Intake:
        settings = self.track.runs
        table = None
        if settings.table:
            source = self.source(settings.table, "runs", "table")
            table = parse_run_table(source, Path(source.name).parent)
        files = self._matching(settings.files, "runs", "files")
        if not files and not (table and table.rows[0].file):
            remedy = "Give `files`, or a `file` column in the table."
            raise self.refusal("no run file is named", remedy, "runs")
        return Intake(files, self._rules, table, topics, tuple(self.track.exclude_topics))

    @property
    def _rules(self) -> RunRules:
        settings = self.track.runs
        return RunRules(
            settings.invalid,
            settings.order,
            self.track.compat is Compat.V9,
            settings.max_documents,
            settings.id_pattern,
        )

    def submitted(
        self, topics: tuple[str, ...] | None, numeric_ids: bool, workers: Workers
    ) -> RunSet:
        """On `topics`; without them, on every topic that a run has."""
        if not self.track.runs.submitted:
            return RunSet(topics or (), (), ())
        rules = replace(self._rules, numeric_ids=numeric_ids)
        if given := self.config.given.runs:
            runs, notices = under_rules(given, rules, topics, tuple(self.track.exclude_topics))
            self.notices += notices
            return runs
        intake = replace(self.intake(topics), rules=rules, hashed=True)
        submissions = read_submissions(intake, Run.lean, workers)
        runs = submissions.run_set()
        self.notices += submissions.problems
        self.hashes |= {each.path: each.sha256 for each in submissions.all}
        return runs.for_topics(topics or runs.topics)

    def _generate(
        self, field: Synthetic, topics: list[Topic], workers: Workers
    ) -> tuple[RunSet, Qrels]:
        ids = [topic.id for topic in topics] or [str(n) for n in range(1, field.topics + 1)]
        if topics and "topics" in field.model_fields_set and field.topics != len(topics):
            cause = f"{field.topics} topics are asked for, but the track has {len(topics)}"
            raise self.refusal(cause, "Remove this key.", "runs", "synthetic", "topics")
        if len(ids) * (field.runs * field.length + field.relevant) > MAX_ENTRIES:
            cause = f"topics × runs × length is over the limit of {MAX_ENTRIES:,}"
            raise self.refusal(cause, "Lower one of them.", "runs", "synthetic")
        runs, truth = generate(field, sorted_topics(ids), self.config.campaign.seed, workers)
        kept = self._included(runs.topics)
        return runs.for_topics(kept), truth.for_topics(kept).mapped(self.track.relevance.map)

    def _included(self, topics: tuple[str, ...]) -> tuple[str, ...]:
        excluded = self.track.exclude_topics
        if unknown := unmatched_topics(excluded, topics):
            cause = f"`exclude_topics` names {listing(unknown)}, which the track does not judge"
            self.notices.append(notice("exclusion", cause, "Check the ids.", str(self.config.file)))
        if not (kept := tuple(unmatched_topics(topics, excluded))):
            raise self.refusal("no topic is left", "Exclude fewer.", "exclude_topics")
        return kept

    def _compare(self, judged: tuple[str, ...], topics: list[Topic]) -> None:
        described = [topic.id for topic in topics]
        if lacking := unmatched_topics(judged, described):
            cause = (
                f"the topics lack {len(lacking)} of the {len(judged)} judged: {listing(lacking)}"
            )
            if len(lacking) > max(_MOST_UNDESCRIBED * len(judged), len(judged) > 1):
                remedy = (
                    "If the qrels number topics by position, set `numbering: {topics: position}`. "
                    "Otherwise check the file, or list them in `exclude_topics`."
                )
                raise self.refusal(cause, remedy, "topics")
            self.notices.append(notice("undescribed", cause, "They are still scored."))
        idle = unmatched_topics(unmatched_topics(described, judged), self.track.exclude_topics)
        if idle:
            cause = f"no judgments for {counted(len(idle), 'topic')}: {listing(idle)}"
            self.notices.append(notice("unjudged-topics", cause, "They are not pooled or scored."))

    def _matching(self, patterns: list[str], *keys: str) -> list[Path]:
        """The files that the patterns stand for, but for those already read as something else."""
        others = {os.path.realpath(path) for path in (*self.hashes, self.config.file)}
        if self.track.judging.ledger:
            ledger = os.path.realpath(self.ledger_path)
            others |= {ledger + suffix for suffix in ("", "-journal", ".leases", ".links")}
        files = []
        for number, pattern in enumerate(patterns):
            if not (found := find_files(self.config.expand(pattern), self.config.folder)):
                remedy = "Paths are relative to the config file."
                raise self.refusal(f"no file matches {quoted(pattern)}", remedy, *keys, number)
            files += [path for path in found if os.path.realpath(path) not in others]
        return files

    def source(self, written: str, *keys: str | int) -> Source:
        path = self.config.existing(written, self._at(*keys))
        source = read_source(path, hashed=True)
        self.hashes[path] = source.sha256
        return source

    def _at(self, *keys: str | int) -> Location:
        return ("tracks", self.index, *keys)

    def refusal(self, cause: str, remedy: str, *keys: str | int) -> InputError:
        return self.config.document.refusal(self._at(*keys), cause, remedy)
