"""Everything wrong with a set of submissions, found in one pass."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike, fspath
from pathlib import Path

from campaign.api import arguments
from campaign.api.configs import AnyConfig, load_config
from campaign.api.data import Data, Runs, listed, load_topics, paths_in
from campaign.config.loading import Config
from campaign.config.sweep import sweep_cells
from campaign.core.choices import Order
from campaign.core.problems import InputError, Problem, refusal
from campaign.core.runs import RunSet
from campaign.core.tabular import Row, Tabular
from campaign.core.topics import sorted_topics, unmatched_topics
from campaign.core.workers import Progress, Workers
from campaign.formats.held_tables import held_runs
from campaign.formats.runs import RunRules, check_id_pattern, reread
from campaign.submissions.held_runs import held_submissions
from campaign.submissions.intake import Intake, Submissions
from campaign.submissions.reading import read_submissions
from campaign.track.baselines import TrackBaselines
from campaign.track.corpus import load_corpus
from campaign.track.model_labels import read_model_labels
from campaign.track.read_log import ReadLog
from campaign.track.sources.choice import names_source, read_judgments
from campaign.track.spec import TrackSpec
from campaign.track.submitted import run_intake
from campaign.track.topics import read_topics
lazy from campaign.ledger.live import LiveTrack


@dataclass(frozen=True)
class Checked(Tabular):
    """Every error, notice and note found in some runs or in a config."""

    files: int
    """How many runs were read."""
    problems: list[Problem]

    @property
    def ok(self) -> bool:
        """There is no error."""
        return all(problem.severity != "error" for problem in self.problems)

    def records(self) -> tuple[Sequence[str], Iterable[Row]]:
        return ("severity", "kind", "file", "line", "lines", "cause", "remedy"), (
            (p.severity, p.kind, p.file, next(iter(p.lines), None), p.line_count, p.cause, p.remedy)
            for p in self.problems
        )


def check(
    source: Runs | AnyConfig,
    *,
    topics: Data | None = None,
    max_documents: int | None = None,
    id_pattern: str | None = None,
    order: str = Order.SCORE,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Checked:
    """Everything wrong with runs, or with a config and the files that it names.

    Faults in the runs are the result, and raise nothing. A folder stands for its campaign.yaml.
    """
    rules = RunRules(
        order=arguments.choice(Order, order),
        max_documents=arguments.optional_count("max_documents", max_documents),
        id_pattern=id_pattern and _checked_pattern(id_pattern),
    )
    workers = Workers(jobs, progress)
    given = source if isinstance(source, Config) else listed(source)
    if configs := _configs_in(given):
        if len(configs) > 1 or topics is not None or rules != RunRules():
            raise refusal("config-alone", "a config is checked alone, by its own settings")
        return _check_config(load_config(configs[0]), workers)
    ids = None if topics is None else sorted_topics(topic.id for topic in load_topics(topics))
    if files := paths_in(given):
        runs = _read(Intake(files, rules, topics=ids), workers)
    elif isinstance(given, RunSet):
        described = zip(given.run_metadata, given.runs, strict=True)
        runs = held_submissions(((m, reread(run, m.name, rules)) for m, run in described), ids)
    else:
        runs = held_submissions(held_runs(given, rules), ids)
    return Checked(len(runs.all), runs.problems)


def _checked_pattern(pattern: str) -> str:
    try:
        return check_id_pattern(str(pattern))
    except ValueError as error:
        raise arguments.explained("id-pattern", error) from None


def _configs_in(source: object) -> list[AnyConfig]:
    """All that `source` names, if any of it is a config."""
    if isinstance(source, Config) or (isinstance(source, Mapping) and "tracks" in source):
        return [source]
    items = source if isinstance(source, list | tuple) else [source]
    names = [item for item in items if isinstance(item, str | PathLike)]
    if len(names) < len(items):
        return []
    if len(names) == 1 and (inside := Path(names[0], "campaign.yaml")).is_file():
        return [inside]
    is_config = any(fspath(name).lower().endswith((".yaml", ".yml")) for name in names)
    return list(names) if is_config else []


def _check_config(config: Config, workers: Workers) -> Checked:
    if config.campaign.sweep:
        sweep_cells(config)
    specs = TrackSpec.each(config)
    tracks = [_with_documents(_check_track(each, workers), each, workers) for each in specs]
    return Checked(sum(t.files for t in tracks), [p for t in tracks for p in t.problems])


def _check_track(spec: TrackSpec, workers: Workers) -> Checked:
    """The runs are checked even if the topics or the qrels are faulty or absent."""
    track, log = spec.track, ReadLog()

    def attempt[Value](step: Callable[[], Value]) -> Value | None:
        try:
            return step()
        except InputError as error:
            log.notices += error.problems
            return None

    topics = attempt(lambda: read_topics(spec, log)) or []
    if track.runs.synthetic:
        return Checked(0, log.notices)
    ids = sorted_topics(unmatched_topics([topic.id for topic in topics], track.exclude_topics))
    source = None
    if names_source(track) and (
        source := attempt(lambda: read_judgments(spec, topics, workers, log))
    ):
        ids = source.labels.topics
    attempt(lambda: read_model_labels(spec, ids, [], log))
    baselines, corpus = TrackBaselines(spec, log), None
    if track.runs.baselines:
        if topics or track.topics is None:  # a faulty topic file is already reported
            attempt(lambda: baselines.queries(ids, topics))
        if corpus := attempt(lambda: load_corpus(spec, workers, log, indexed=False)):
            attempt(lambda: baselines.check_size(len(ids), corpus))
            if source:
                attempt(lambda: source.matched_to(corpus, spec, log))
    if not track.runs.submitted:
        return Checked(0, log.notices)
    intake = attempt(lambda: run_intake(spec, ids or None, log, corpus.files if corpus else ()))
    if intake is None:
        return Checked(0, log.notices)
    runs = _read(intake, workers)
    attempt(lambda: baselines.check_names(each.metadata.name for each in runs.all))
    return Checked(len(runs.all), log.notices + runs.problems)


def _with_documents(checked: Checked, spec: TrackSpec, workers: Workers) -> Checked:
    """People need the text of every pooled document, and only sound runs have a pool."""
    track = spec.track
    sound = all(problem.severity != "error" for problem in checked.problems)
    if sound and track.judging.ledger and track.corpus:
        try:
            LiveTrack.read(spec.config, track.name, workers).texts(workers)
        except InputError as error:
            return replace(checked, problems=[*checked.problems, *error.problems])
    return checked


def _read(intake: Intake, workers: Workers) -> Submissions[bool]:
    return read_submissions(replace(intake, with_notes=True), lambda run: True, workers)
