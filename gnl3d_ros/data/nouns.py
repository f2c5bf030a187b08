"""Which classes a noun names, and how well."""

from collections.abc import Callable
from enum import IntEnum
from functools import cache

import numpy as np
from numpy.typing import NDArray

from gnl3d_ros.data.catalog import kinds, read_yaml

UNNAMED = 0
"""The class number of an object that no noun of the catalogue names."""


class Fit(IntEnum):
    """How well a noun names a class."""

    NONE = 0
    LOOSE = 1  # "table" for a desk
    BROAD = 2  # "table" for a coffee table, "seat" for a couch
    EXACT = 3


@cache
def kind_numbers() -> dict[str, int]:
    """A number for each class of the catalogue."""
    return {name: number for number, name in enumerate(kinds(), start=UNNAMED + 1)}


@cache
def fits(noun: str) -> NDArray[np.int8]:
    """The `Fit` of `noun` for each class number."""
    table = np.zeros(len(kinds()) + 1, dtype=np.int8)
    names_a_class = any(noun in (kind.name, *kind.synonyms) for kind in kinds().values())
    for number, kind in enumerate(kinds().values(), start=UNNAMED + 1):
        name = kind.name.rstrip("s")
        if noun in (kind.name, *kind.synonyms):
            table[number] = Fit.EXACT
        elif noun in kind.looser:
            broad = not names_a_class or name.endswith(noun.rstrip("s"))
            table[number] = Fit.BROAD if broad else Fit.LOOSE
        elif noun.endswith(f" {kind.name}") and not noun.startswith("some"):
            table[number] = Fit.LOOSE
    return table


def plural(noun: str) -> str:
    """More than one of `noun`."""
    if (noun.endswith("s") and not noun.endswith("ss")) or " of " in noun:
        return noun
    if noun.endswith("lf"):
        return noun[:-1] + "ves"
    return noun + ("es" if noun.endswith(("x", "ch", "sh", "ss")) else "s")


@cache
def _spare_nouns() -> list[str]:
    return read_yaml("phrases.yaml")["spare nouns"].split()


def novel_noun(draw: Callable[[], float]) -> str:
    """A name outside the catalogue, so that the listener must match words and not recall them."""
    nouns = _spare_nouns()
    first, second = (nouns[int(draw() * len(nouns))] for _ in range(2))
    form = draw()
    if form < 0.55:
        return first
    return f"{first} {second}" if form < 0.85 else first[:4] + second[-4:]
