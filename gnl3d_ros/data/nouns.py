"""Which classes a noun names, and how well."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from enum import IntEnum
from functools import cache

import numpy as np
from numpy.typing import NDArray

from gnl3d_ros.data.catalog import Kind, kinds, read_yaml

UNNAMED = 0
"""The class number of an object that no noun of the catalogue names."""


class Fit(IntEnum):
    """How well a noun names a class."""

    NONE = 0
    LOOSE = 1  # "table" for a desk
    BROAD = 2  # "table" for a coffee table, "seat" for a couch
    EXACT = 3


class Lexicon:
    """The catalogue's classes, and after them one for each new name among `labels`."""

    def __init__(self, labels: Iterable[str] = ()) -> None:
        self.kinds = list(kinds().values())
        """Class number n is `kinds[n - 1]`."""
        numbered = list(enumerate(self.kinds, start=UNNAMED + 1))
        self.numbers = {name: number for number, kind in numbered for name in kind.synonyms}
        """The class that each name or synonym stands for."""
        self.numbers |= {kind.name: number for number, kind in numbered}
        spoken = {label for label in labels if label.replace(" ", "").isalpha()}
        for label in sorted(spoken - self.numbers.keys()):
            head = tuple(label.split()[1:][-1:])  # a "lab bench" is also a bench
            self.kinds.append(replace(kinds()["object"], name=label, looser=head))
            self.numbers[label] = len(self.kinds)
        self.fits, self.lookalikes = cache(self._fits), cache(self._lookalikes)

    def kind(self, number: int) -> Kind:
        """The class of this number; a plain object for `UNNAMED`."""
        return self.kinds[number - 1] if number != UNNAMED else kinds()["object"]

    def _fits(self, noun: str) -> NDArray[np.int8]:
        """The `Fit` of `noun` for each class number."""
        table = np.zeros(len(self.kinds) + 1, dtype=np.int8)
        for number, kind in enumerate(self.kinds, start=UNNAMED + 1):
            if noun in (kind.name, *kind.synonyms):
                table[number] = Fit.EXACT
            elif noun in kind.looser:
                part = kind.name.rstrip("s").endswith(noun.rstrip("s"))
                table[number] = Fit.BROAD if part or noun not in self.numbers else Fit.LOOSE
            elif noun.endswith(f" {kind.name}") and not is_vague(noun):
                table[number] = Fit.LOOSE
        return table

    def _lookalikes(self, noun: str) -> NDArray[np.bool_]:
        """For each class number, whether it is easily taken for `noun`, which does not name it."""
        fit = self.fits(noun)
        named = [self.kinds[number - 1] for number in np.flatnonzero(fit == Fit.EXACT)]
        stems = _stems([noun, *(name for kind in named for name in kind.looser)])
        alike = [bool(stems & _stems([kind.name, *kind.looser])) for kind in self.kinds]
        return np.array([False, *alike]) & (fit == Fit.NONE)


def _stems(names: Iterable[str]) -> set[str]:
    return {word[:4] for name in names if not is_vague(name) for word in name.split()}


@cache
def catalog_lexicon() -> Lexicon:
    """The catalogue alone."""
    return Lexicon()


def is_vague(noun: str) -> bool:
    """Whether it is a phrase such as "something to sit on", which takes no article."""
    return noun.startswith("some")


def plural(noun: str) -> str:
    """More than one of `noun`."""
    if (noun.endswith("s") and not noun.endswith("ss")) or " of " in noun:
        return noun
    if noun.endswith("lf"):
        return noun[:-1] + "ves"
    return noun + ("es" if noun.endswith(("x", "ch", "sh", "ss")) else "s")


@cache
def spare_nouns() -> list[str]:
    """Things that the catalogue lacks."""
    return read_yaml("phrases.yaml")["spare nouns"].split()


def novel_noun(draw: Callable[[], float]) -> str:
    """A name outside the catalogue, so that the listener must match words and not recall them."""
    nouns = spare_nouns()
    first, second = (nouns[int(draw() * len(nouns))] for _ in range(2))
    form = draw()
    if form < 0.55:
        return first
    if form < 0.85:
        return f"{first} {second}"
    return first + second if form < 0.93 else first[:4] + second[-4:]
