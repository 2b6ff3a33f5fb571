"""A track's corpus, read file by file so that only one file's text is held at a time."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from campaign.core.problems import InputError, Problem, counted, listing, notice, quoted, refusal
from campaign.core.workers import Progress, Workers
from campaign.formats.documents import FORMATS, Document, parse_documents
from campaign.formats.smart import unpadded
from campaign.formats.source import read_source
from campaign.participants.index import CorpusWords
from campaign.track.read_log import ReadLog
from campaign.track.spec import TrackSpec

_BY_POSITION = "set `numbering: {documents: position}`"
_REMEDIES = {
    "document-id": f"Give each document an id without spaces, or {_BY_POSITION}.",
    "duplicate-document": f"Keep one, or {_BY_POSITION} if the qrels count documents that way.",
}


@dataclass(eq=False)
class Corpus:
    """The ids and lengths of a track's documents, and their words if baselines need them."""

    position: dict[str, int] = field(default_factory=dict)
    """Each document's place in the corpus, by id and in order."""
    word_counts: list[int] = field(default_factory=list)
    """Each document's length in white-space words."""
    numbers: set[str] = field(default_factory=set)
    """The ids that are numbers and not text."""
    words: CorpusWords = field(default_factory=CorpusWords)
    files: list[Path] = field(default_factory=list)
    hashes: dict[Path, str] = field(default_factory=dict)
    notices: list[Problem] = field(default_factory=list)

    def spelling(self, written: str) -> str:
        """The id as the corpus has it: `756` for `0756`, where that id is a number."""
        if written in self.position or (number := unpadded(written)) not in self.numbers:
            return written
        return number

    @property
    def lengths(self) -> Mapping[str, int]:
        return _Lengths(Corpus(self.position, self.word_counts, self.numbers))


class _Lengths(Mapping[str, int]):
    """Word counts by id, however the id is padded."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus

    def __getitem__(self, doc: str) -> int:
        corpus = self._corpus
        return corpus.word_counts[corpus.position[corpus.spelling(doc)]]

    def __iter__(self) -> Iterator[str]:
        return iter(self._corpus.position)

    def __len__(self) -> int:
        return len(self._corpus.position)


def corpus_files(spec: TrackSpec, besides: Iterable[Path] = ()) -> list[Path]:
    if not (files := spec.matching(spec.track.corpus, "corpus", besides=besides)):
        raise spec.refusal("no document file is named", "Give `corpus: FILES`.", "corpus")
    return files


def load_corpus(spec: TrackSpec, workers: Workers, log: ReadLog, *, indexed: bool = True) -> Corpus:
    """Its words are kept only for baselines, and only if they are to be `indexed`."""
    track = spec.track
    by_position = track.numbering.documents == "position"
    keep_words = indexed and bool(track.runs.baselines)

    def read(log: ReadLog) -> Corpus:
        files, progress = corpus_files(spec), workers.progress
        corpus = read_corpus(
            files, by_position=by_position, keep_words=keep_words, progress=progress
        )
        log.add(ReadLog(corpus.notices, corpus.hashes))
        return corpus

    return spec.cached(("corpus", *track.corpus, by_position, keep_words), read, log)


def read_corpus(
    files: Sequence[Path],
    *,
    by_position: bool = False,
    keep_words: bool = True,
    progress: Progress | None = None,
) -> Corpus:
    """Every file is read, so that one refusal lists the problems of them all."""
    distinct = list({os.path.realpath(path): path for path in files}.values())
    reader = _Reader(by_position, keep_words, Corpus(files=list(files)))
    for done, path in enumerate(distinct, 1):
        try:
            reader.add_file(path)
        except InputError as error:
            reader.problems += error.problems
        if progress:
            progress("Reading documents", done, len(distinct))
    if reader.problems:
        raise InputError(*reader.problems)
    corpus = reader.corpus
    if not any(corpus.word_counts):
        raise refusal("empty", "no document has any text", FORMATS, str(distinct[0]))
    if empty := [doc for doc, at in corpus.position.items() if not corpus.word_counts[at]]:
        cause = f"no text in {counted(len(empty), 'document')}: {listing(empty)}"
        corpus.notices.append(notice("empty-documents", cause, "No baseline retrieves them."))
    return corpus


@dataclass(eq=False)
class _Reader:
    """Builds a corpus, and gathers the problems of its files."""

    by_position: bool
    keep_words: bool
    corpus: Corpus
    places: list[tuple[str, int]] = field(default_factory=list)
    """Each document's file and line."""
    problems: list[Problem] = field(default_factory=list)

    def add_file(self, path: Path) -> None:
        source, corpus, before = read_source(path, hashed=True), self.corpus, len(self.places)
        corpus.hashes[path] = source.sha256
        file = parse_documents(source)
        faults: dict[str, tuple[str, list[int]]] = {}
        longer: Counter[str] = Counter()
        for document in file.documents:
            longer[document.longer_field] += 1
            if not self.by_position and (fault := self._fault(document, source.name)):
                kind, cause = fault
                faults.setdefault(kind, (cause, []))[1].append(document.line)
                continue
            doc = str(len(self.places) + 1) if self.by_position else document.id
            corpus.position[doc] = len(self.places)
            self.places.append((source.name, document.line))
            corpus.word_counts.append(len(document.text.split()))
            if file.numbered or self.by_position:
                corpus.numbers.add(doc)
            if self.keep_words:
                corpus.words.add(document.text)
        for name, count in longer.items():
            if name and 2 * count > longer.total():
                cause = f"most of the documents' text is in {quoted(name)}, which is not read"
                remedy = "For baselines and word counts to use it, rename it `text`."
                corpus.notices.append(notice("unread-field", cause, remedy, source.name))
        for kind, (cause, lines) in faults.items():
            self.problems.append(Problem(kind, cause, _REMEDIES[kind], source.name, lines))
        if not faults and len(self.places) == before:
            raise source.refusal("empty", "there is no document in it", FORMATS)

    def _fault(self, document: Document, file: str) -> tuple[str, str] | None:
        doc = document.id
        if not doc or " " in doc or not doc.isprintable():
            shown = quoted(doc.encode(errors="replace").decode()) if doc else "missing"
            return "document-id", f"the document's id is {shown}"
        if (earlier := self.corpus.position.get(doc)) is None:
            return None
        name, line = self.places[earlier]
        where = f"line {line}" if name == file else f"line {line} of {name}"
        return "duplicate-document", f"document {quoted(doc)} is also on {where}"
