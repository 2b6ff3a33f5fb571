"""The qrels of the npl and time collections, which list each topic's relevant documents."""

import numpy as np

from campaign.core.problems import quoted
from campaign.core.strings import Strings
from campaign.formats.columns import ColumnFile
from campaign.formats.rows import Rows


def relevant_lists(file: ColumnFile) -> Rows | None:
    """The pairs, if the file has either layout."""
    slashed = any(fields[-1] == "/" for fields in file.sample)
    if not (slashed or _one_topic_a_line(file)):
        return None
    entries: list[tuple[int, str, str]] = []
    topic = None
    for number, line in enumerate(file.source.text.split("\n"), 1):
        for field in [] if line.lstrip().startswith("#") else line.split():
            if slashed and field == "/":
                topic = None
            elif not field.isdecimal():
                remedy = "List a topic's number, then the numbers of its relevant documents."
                raise file.source.refusal("id", f"{quoted(field)} is no number", remedy, number)
            elif topic is None:
                topic = field
            else:
                entries.append((number, topic, field))
        if not slashed:
            topic = None
    if not entries:
        return None
    lines, topics, docs = zip(*entries, strict=True)
    columns = {"topic": Strings.of(topics), "doc": Strings.of(docs)}
    return Rows(file.source.name, np.array(lines), np.full(len(lines), 2), columns)


def _one_topic_a_line(file: ColumnFile) -> bool:
    """Ragged lines of numbers with no 0 and no topic twice cannot be damaged TREC qrels."""
    lines = file.sample
    return (
        len({len(fields) for fields in lines}) > 2
        and len({fields[0] for fields in lines}) == len(lines)
        and all(field.isdecimal() and field.strip("0") for fields in lines for field in fields)
    )
