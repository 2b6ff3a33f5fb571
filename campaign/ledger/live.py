"""A track that people judge, read as far as its pool."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from campaign.config.judging import Judging
from campaign.config.loading import Config
from campaign.core.problems import Problem, counted, listing, notice, quoted, refusal, suggestion
from campaign.core.records import ORGANISER, Lease, name_fault
from campaign.core.topics import Topic, match_topics
from campaign.core.workers import Workers
from campaign.formats.documents import parse_documents
from campaign.formats.pieces import read_pieces
from campaign.formats.smart import unpadded
from campaign.judging.dispatch import Dispatcher
from campaign.judging.worklog import Worklog
from campaign.track.corpus import corpus_files
from campaign.track.pooled import pool_track
from campaign.track.read_log import ReadLog
from campaign.track.sources.ledger import LedgerSource
from campaign.track.spec import TrackSpec


def ledger_spec(config: Config, name: str | None) -> TrackSpec:
    """Of the named track, or of the only one with a ledger."""
    tracks = config.campaign.tracks
    judged = {track.name: at for at, track in enumerate(tracks) if track.judging.ledger}
    if not judged:
        remedy = "Put `ledger: judgments.db` under `judging`."
        raise config.document.refusal(("tracks", 0, "judging"), "no track has a ledger", remedy)
    if name is None and len(judged) > 1:
        cause = f"{len(judged)} tracks have a ledger: {listing(list(judged))}"
        raise refusal("track", cause, "Choose one with `--track`.", str(config.file))
    if name is not None and name not in judged:
        cause = f"no track with a ledger is named {quoted(name)}"
        raise refusal("track", cause, suggestion(name, judged), str(config.file))
    return TrackSpec(config, judged[name or next(iter(judged))])


@dataclass(frozen=True, eq=False)
class LiveTrack:
    """A ledger's track, with what is needed to hand out its pairs and show them."""

    spec: TrackSpec
    dispatcher: Dispatcher
    topics: list[Topic]
    """In the track's order, and under its ids."""
    guidelines: str
    notices: list[Problem]
    model_label_files: dict[str, int]
    """How many labels each of the config's files gave."""
    other_files: set[Path]
    """The inputs that hold no documents, even if a `corpus` pattern matches them."""

    @classmethod
    def read(cls, config: Config, name: str | None, workers: Workers) -> Self:
        """It neither makes nor changes the ledger."""
        spec = ledger_spec(config, name)
        inputs, judging = pool_track(spec, workers, "judge")
        assert isinstance(inputs.source, LedgerSource)
        ids, described = inputs.runs.topics, inputs.topics
        found = zip(ids, match_topics(ids, [topic.id for topic in described]), strict=True)
        topics = [described[at] if at >= 0 else Topic(topic) for topic, at in found]
        guidelines = spec.track.judging.guidelines or ""
        if guidelines and "\n" not in guidelines:
            guidelines = spec.read_file(guidelines, ReadLog(), "judging", "guidelines").text
        dispatcher, listed = inputs.source.dispatcher(judging), spec.track.judging.assessors
        notices = list(inputs.notices)
        gone = set(dispatcher.worklog.work_of) - {ORGANISER, *(each.name for each in listed)}
        if gone and not spec.track.judging.open_panel:
            cause = f"the ledger has work by {listing(sorted(gone))}, whom the config does not list"
            remedy = "It is priced at the track's rates. To keep their own `cost`, list them."
            notices.append(notice("unlisted", cause, remedy))
        counts, others = inputs.model_label_files, inputs.hashes.keys() - inputs.corpus_files
        return cls(spec, dispatcher, topics, guidelines.strip(), notices, counts, others)

    @property
    def settings(self) -> Judging:
        return self.spec.track.judging

    @property
    def worklog(self) -> Worklog:
        return self.dispatcher.worklog

    @property
    def path(self) -> Path:
        return self.spec.ledger_path

    def held_candidate(self, lease: Lease) -> int:
        """-1 if its holder has answered it, or it has left the pool."""
        key = self.worklog.position(lease.topic), lease.docid
        if lease.assessor in self.worklog.answers.get(key, ()):
            return -1
        return self.dispatcher.candidate.get(key, -1)

    def open_holds(self, holds: list[Lease], now: float) -> list[Lease]:
        return [each for each in holds if each.expires > now and self.held_candidate(each) >= 0]

    def spelt(self, name: str) -> str:
        """As the config or the ledger has it, so that `First` and `first` are one person."""
        if fault := name_fault(name):
            raise refusal("assessor", fault, f"Choose another than {quoted(name)}.")
        known = [*self.worklog.names, ORGANISER]
        return next((each for each in known if each.casefold() == name.casefold()), name)

    def assessor(self, name: str) -> str:
        """Someone who may be handed work."""
        name, listed = self.spelt(name), [each.name for each in self.settings.assessors]
        if not self.settings.open_panel and name not in (*listed, ORGANISER):
            cause = f"{quoted(name)} is no assessor of this track"
            raise self.spec.refusal(cause, suggestion(name, listed), "judging", "assessors")
        return name

    def texts(self, workers: Workers, *, allow_missing: bool = False) -> dict[str, str]:
        """Of the pooled documents. The rest of the corpus is let go as it is read."""
        track, pooled = self.spec.track, {doc for _, doc in self.dispatcher.keys}
        if not track.corpus:
            cause = "the track has no `corpus`, so assessors see only the ids of documents"
            self.notices.append(notice("no-corpus", cause, "Give `corpus: FILES`."))
            return {}
        by_number: dict[str, list[str]] = {}
        for doc in filter(str.isdecimal, pooled):
            by_number.setdefault(unpadded(doc), []).append(doc)
        matched = corpus_files(self.spec, self.other_files)
        files = list({path.resolve(): path for path in matched}.values())
        texts: dict[str, str] = {}
        by_position, position = track.numbering.documents == "position", 0
        for done, path in enumerate(files, 1):
            for piece in read_pieces(path, whole=by_position):
                file = parse_documents(piece, whole=True)
                for document in file.documents:
                    position += 1
                    doc = str(position) if by_position else document.id
                    for spelling in by_number.get(doc, ()) if file.numbered or by_position else ():
                        texts.setdefault(spelling, document.text.strip())
                    if doc in pooled:
                        texts.setdefault(doc, document.text.strip())
            if workers.progress:
                workers.progress("Reading documents", done, len(files))
        if missing := sorted(pooled - texts.keys()):
            lacking = f"{len(missing):,} of {counted(len(pooled), 'pooled document')}"
            cause = f"the corpus lacks {lacking}: {listing(missing)}"
            if not allow_missing:
                remedy = "Add them, or judge without their text by `--allow-missing`."
                raise self.spec.refusal(cause, remedy, "corpus")
            self.notices.append(notice("absent-documents", cause, "Assessors see only their ids."))
        return texts
