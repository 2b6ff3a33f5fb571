"""Keyed randomness: a draw depends on what it is for, never on when it is made."""

import hashlib

import numpy as np

from campaign.core.arrays import Floats, Keys


def mix(keys: Keys) -> Keys:
    """The SplitMix64 finaliser, a one-to-one scramble of 64 bits."""
    keys = keys.copy()
    keys ^= keys >> 30
    keys *= 0xBF58476D1CE4E5B9
    keys ^= keys >> 27
    keys *= 0x94D049BB133111EB
    keys ^= keys >> 31
    return keys


def key_of(*parts: str | int) -> int:
    text = "\0".join(map(str, parts))
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest())


def uniform(keys: Keys, *purpose: str | int) -> Floats:
    """One draw strictly between 0 and 1 for each key."""
    return ((mix(keys ^ np.uint64(key_of(*purpose))) >> 12) + 0.5) / 2.0**52


def generator(*purpose: str | int) -> np.random.Generator:
    return np.random.default_rng(key_of(*purpose))
