"""One run file: read, sorted and checked."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from campaign.core.arrays import Floats, Ints, Keys, Mask, offsets_of, position_in_segment
from campaign.core.choices import Invalid, Order
from campaign.core.pairs import Pairs, index_topics, pair_keys
from campaign.core.problems import Problem, counted, listing, quoted
from campaign.core.runs import Run, ranking_order
from campaign.core.strings import Strings, join_lines
from campaign.formats.rows import Rows
from campaign.formats.run_lines import RunLines, read_run_lines
from campaign.formats.source import Source
from campaign.formats.spoiled_ids import spoiled_ids, twin_topics

_HEAVY_TIES = 0.25
_USUAL_MOST_DOCUMENTS = 1000
_BY_RANK = "To follow the rank column, set `order: rank`."


@dataclass(frozen=True)
class RunRules:
    """How a run is ordered, what it must satisfy, and what to do if it does not."""

    invalid: Invalid = Invalid.FAIL
    order: Order = Order.SCORE
    single_precision: bool = False
    """Hold scores in 32 bits, as trec_eval 9 does, which makes extra ties."""
    max_documents: int | None = None
    id_pattern: str | None = None
    numeric_ids: bool = False


@dataclass(frozen=True, eq=False)
class ParsedRun:
    """A run as it was read, with its tag and the problems found in it."""

    run: Run
    """What is left after repair."""
    tag: str | None
    problems: list[Problem]


def format_run(run: Run, tag: str) -> bytes:
    """TREC's six columns. Scores keep every digit, so the file reads back in the same order."""
    topics, ranks = Strings.of(run.topics).take(run.topic), position_in_segment(run.offsets) + 1
    return join_lines(
        topics, "Q0", run.docs, Strings.written(ranks), Strings.written(run.scores), tag
    )


def check_id_pattern(pattern: str) -> str:
    try:
        Strings.of([""]).matches(pattern)
    except ValueError as error:
        raise ValueError(f"{error}. Write a regular expression in RE2's syntax.") from None
    return pattern


def parse_run(source: Source, rules: RunRules) -> ParsedRun:
    return checked_run(read_run_lines(source, rules.order), rules)


def checked_run(lines: RunLines, rules: RunRules) -> ParsedRun:
    rows, problems = lines.rows, [*lines.problems, *spoiled_ids(lines.rows)]
    if rules.numeric_ids:
        rows = rows.with_numeric_ids()
    topics, topic = index_topics(rows["topic"])
    problems += twin_topics(rows.file, topics)
    scores = _sort_values(lines, rules)
    doc_keys = rows["doc"].keys()
    order = ranking_order(topic, scores, rows["doc"])

    def offsets() -> Ints:
        return offsets_of(np.bincount(topic[order], minlength=len(topics)))

    def drop(found: tuple[Mask, Problem] | None) -> Ints:
        if found is None:
            return order
        problems.append(found[1])
        return order[~found[0]]

    order = drop(_duplicates(rows, order, topics, topic, doc_keys))
    order = drop(_odd_ids(rows, order, rules.id_pattern))
    cuts = offsets()
    if surplus := _surplus(rows, order, topics, cuts, rules.max_documents):
        order = drop(surplus)
        cuts = offsets()
    run = Run(topics, cuts, rows["doc"].take(order), scores[order], doc_keys[order])
    problems += _doubtful_order(run, lines, order)
    tag, tag_problems = _tag(rows)
    return ParsedRun(run, tag, problems + tag_problems)


def reread(run: Run, name: str, rules: RunRules) -> ParsedRun:
    """A run in hand, under other rules. Only errors are new, so its notices are not repeated."""
    columns = {"topic": Strings.of(run.topics).take(run.topic), "doc": run.docs}
    rows = Rows(name, None, np.full(len(run.docs), len(columns)), columns)
    parsed = checked_run(RunLines(rows, None, run.scores, []), rules)
    return replace(parsed, problems=[each for each in parsed.problems if each.severity == "error"])


def notes(source: Source, run: Run, rules: RunRules) -> Iterator[Problem]:
    """Oddities that change nothing here but may trip other tools."""
    for text, kind, cause in (
        (b"\r\n", "crlf", "lines end in CRLF, as on Windows"),
        (b"  ", "spaces", "there are repeated spaces between fields"),
    ):
        if (position := _find_pair(source.data, text)) >= 0:
            line = source.data.count(b"\n", 0, position) + 1
            yield Problem(kind, cause, "It is read as usual.", source.name, [line], "note")
    if rules.max_documents is None and run.lengths.max(initial=0) > _USUAL_MOST_DOCUMENTS:
        cause = f"up to {run.lengths.max():,} documents a topic, more than TREC's usual 1,000"
        remedy = "All are scored. Set `max_documents` if that is too many."
        yield Problem("deep", cause, remedy, source.name, severity="note")


def _find_pair(data: bytes, pair: bytes) -> int:
    """`data.find`, which is slow for bytes as common as these and keeps other threads waiting."""
    word, found = int.from_bytes(pair, "little"), []
    for start in (0, 1):
        alike = np.frombuffer(data, "<u2", (len(data) - start) // 2, start) == word
        if alike.any():
            found.append(start + 2 * int(alike.argmax()))
    return min(found, default=-1)


def _sort_values(lines: RunLines, rules: RunRules) -> Floats:
    if lines.score is None:
        assert lines.rank is not None
        return -lines.rank
    if not rules.single_precision:
        return lines.score
    with np.errstate(over="ignore"):
        return lines.score.astype(np.float32).astype(np.float64)


def _duplicates(
    rows: Rows, order: Ints, topics: tuple[str, ...], topic: Ints, doc_keys: Keys
) -> tuple[Mask, Problem] | None:
    keys = np.sort(pair_keys(topic, doc_keys))
    if not (keys[1:] == keys[:-1]).any():
        return None
    _, pair = Pairs.intern(topics, topic[order], rows["doc"].take(order))
    best = order[np.unique(pair, return_index=True)[1]][pair]
    repeated = best != order
    if not repeated.any():
        return None
    row, twin = order[repeated], best[repeated]
    first = row.argmin()
    cause = (
        f"duplicate document: {quoted(rows['doc'][row[first]])} is listed twice for topic "
        f"{quoted(rows['topic'][row[first]])}{rows.both(row[first], twin[first])}"
    )
    return repeated, rows.problem(row, "duplicate", cause, "List a document once for a topic.")


def _odd_ids(rows: Rows, order: Ints, pattern: str | None) -> tuple[Mask, Problem] | None:
    if pattern is None or (fits := rows["doc"].matches(f"^(?:{pattern})$")).all():
        return None
    cause = f"the id {quoted(rows['doc'][fits.argmin()])} misses the pattern {quoted(pattern)}"
    remedy = "Use the collection's document ids."
    return ~fits[order], rows.problem(np.flatnonzero(~fits), "id-pattern", cause, remedy)


def _surplus(
    rows: Rows, order: Ints, topics: tuple[str, ...], offsets: Ints, most: int | None
) -> tuple[Mask, Problem] | None:
    if most is None or not len(over := np.flatnonzero(np.diff(offsets) > most)):
        return None
    surplus = position_in_segment(offsets) >= most
    cause = f"too many documents, over {most:,}, for topic {listing([topics[t] for t in over])}"
    return surplus, rows.problem(order[surplus], "too-many", cause, f"Keep the top {most:,}.")


def _doubtful_order(run: Run, lines: RunLines, order: Ints) -> Iterator[Problem]:
    within = np.diff(run.topic) == 0
    tied = within & (run.scores[1:] == run.scores[:-1])
    ties, neighbours = np.count_nonzero(tied), np.count_nonzero(within)
    remedy = "Ties go by document id, descending, as at TREC."
    both = lines.rank is not None and lines.score is not None
    decider = "rank" if lines.score is None else "score"
    if both:
        remedy += f" {_BY_RANK}"
    if ties > _HEAVY_TIES * neighbours:
        cause = (
            f"heavy ties: {ties / neighbours:.0%} of documents {decider} the same as the one above"
        )
        if ties == neighbours:
            cause = (
                f"constant {decider}s: all {decider}s in each topic are equal, so all documents tie"
            )
        yield lines.rows.problem(
            order[1:][tied].min(keepdims=True), "ties", cause, remedy, "notice"
        )
    if both and lines.rank is not None:
        rank = lines.rank[order]
        if (against := within & ~tied & (rank[1:] < rank[:-1])).any():
            cause = "the rank column contradicts the scores"
            remedy = f"The scores decide, as at TREC. {_BY_RANK}"
            yield lines.rows.problem(order[1:][against], "rank-order", cause, remedy, "notice")


def _tag(rows: Rows) -> tuple[str | None, list[Problem]]:
    if "tag" not in rows.columns or not len(rows):
        return None, []
    offsets, stretches = rows["tag"].stretches()
    tags = stretches.encode()[1]
    if len(tags) == 1:
        return tags[0], []
    cause = f"the file has {counted(len(tags), 'run tag')}: {listing(tags.tolist())}"
    remedy = "It is read as one run. Put each run in a file of its own."
    return tags[0], [rows.problem(offsets[1:2], "tags", cause, remedy, "notice")]
