"""The table that gives each (topic, document) pair an integer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from campaign.core.arrays import Ints, Keys, Mask, count_segments, offsets_of, segment_index, spans
from campaign.core.randomness import mix
from campaign.core.strings import Strings
from campaign.core.topics import sorted_topics

_ODD = np.uint64(0x9E3779B97F4A7C15)


def pair_keys(topic: Ints, doc_keys: Keys) -> Keys:
    """Equal pairs have equal keys; equal keys with equal documents have equal topics."""
    return doc_keys + topic.astype(np.uint64) * _ODD


def index_topics(column: Strings) -> tuple[tuple[str, ...], Ints]:
    """The distinct topic ids in order, and each row's position among them."""
    offsets, stretches = column.stretches()  # a topic's lines usually stand together
    codes, distinct = stretches.encode()
    ids = distinct.tolist()
    topics = sorted_topics(ids)
    position = {topic: index for index, topic in enumerate(topics)}
    place = np.array([position[topic] for topic in ids], np.int64)
    return topics, np.repeat(place.take(codes), np.diff(offsets))


def regroup(offsets: Ints, source: Sequence[int]) -> tuple[Ints, Ints]:
    """Rows and offsets that list the segments `source` in turn; -1 gives an empty one."""
    counts = np.append(np.diff(offsets), 0)[list(source)]
    return spans(offsets[list(source)], counts), offsets_of(counts)


@dataclass(frozen=True, eq=False)
class Pairs:
    """Distinct pairs, by topic and then by document id."""

    topics: tuple[str, ...]
    offsets: Ints
    docs: Strings

    @classmethod
    def intern(cls, topics: tuple[str, ...], topic: Ints, docs: Strings) -> tuple[Self, Ints]:
        """The table of the pairs in these rows, and each row's pair."""
        if (np.diff(2 * topic) + docs.rising() > 0).all():  # as qrels files usually are
            offsets = np.searchsorted(topic, np.arange(len(topics) + 1))
            return cls(topics, offsets, docs), np.arange(len(docs))
        codes, distinct = docs.encode()
        order = distinct.order_within(np.zeros(len(distinct), np.int64))
        place = np.empty_like(order)
        place[order] = np.arange(len(order))
        width = max(len(order), 1)
        numbers, pair = np.unique(topic * width + place[codes], return_inverse=True)
        offsets = np.searchsorted(numbers, np.arange(len(topics) + 1) * width)
        return cls(topics, offsets, distinct.take(order[numbers % width])), pair

    def __len__(self) -> int:
        return len(self.docs)

    def __iter__(self) -> Iterator[tuple[str, str]]:
        topics = map(self.topics.__getitem__, self.topic.tolist())
        return zip(topics, self.docs.tolist(), strict=True)

    @cached_property
    def topic(self) -> Ints:
        return segment_index(self.offsets)

    @cached_property
    def doc_keys(self) -> Keys:
        return self.docs.keys()

    @cached_property
    def text_keys(self) -> Keys:
        """A key made from the two ids alone, so a pair draws the same in any table."""
        return mix(self.doc_keys ^ mix(Strings.of(self.topics).keys())[self.topic])

    def per_topic(self, mask: Mask) -> Ints:
        return count_segments(mask, self.offsets)

    def subset(self, mask: Mask) -> Self:
        docs = self.docs.take(np.flatnonzero(mask))
        return type(self)(self.topics, offsets_of(self.per_topic(mask)), docs)

    def union(self, other: Self) -> Self:
        topic = np.concatenate((self.topic, other.topic))
        return self.intern(self.topics, topic, Strings.concat([self.docs, other.docs]))[0]

    def locate(self, other: Self) -> Ints:
        """For each pair of a table with the same topics, its number here, or -1."""
        return self.find(other.topic, other.docs, other.doc_keys)

    def find(self, topic: Ints, docs: Strings, doc_keys: Keys) -> Ints:
        """For each row, its pair, or -1. Hashes narrow the search and the text settles it."""
        pair_at, key_at, bucket_start, shift = self._index
        found = np.full(len(topic), -1)
        keys = pair_keys(topic, doc_keys)
        rows: Ints = np.arange(len(topic))
        slot = bucket_start.take((keys >> shift).view(np.int64))
        while len(rows):
            met = key_at.take(slot)
            onward = met < keys
            tried = np.flatnonzero((met == keys) & (slot < len(self)))
            pair, row = pair_at.take(slot[tried]), rows[tried]
            same = docs.take(row).equals(self.docs.take(pair))
            found[row] = np.where(same, pair, -1)
            onward[tried] = ~same
            left = np.flatnonzero(onward)
            rows, keys, slot = rows[left], keys[left], slot[left] + 1
        return found

    @cached_property
    def _index(self) -> tuple[Ints, Keys, Ints, int]:
        """The keys in order, with where each value of their top bits starts."""
        keys = pair_keys(self.topic, self.doc_keys)
        order = np.argsort(keys)
        bits = len(self).bit_length() + 1
        sizes = np.bincount((keys >> (64 - bits)).view(np.int64), minlength=1 << bits)
        in_order = np.append(keys[order], np.uint64(2**64 - 1))
        return order, in_order, offsets_of(sizes).astype(np.int32), 64 - bits
