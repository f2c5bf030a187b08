"""AsphaltNet's changes to a training sentence: a masked target noun, and synonyms."""

import re
from dataclasses import replace
from functools import cache
from random import Random

from gnl3d_ros.data.catalog import kinds
from gnl3d_ros.data.phrasebook import Sentence


@cache
def _synonyms() -> tuple[re.Pattern[str], dict[str, tuple[str, ...]]]:
    table = {name: kind.synonyms for name, kind in kinds().items()}
    names = "|".join(map(re.escape, sorted(table, key=len, reverse=True)))
    return re.compile(rf"\b({names})\b", re.IGNORECASE | re.ASCII), table


def masked(sentence: Sentence, token: str) -> Sentence:
    """`sentence` with `token` in place of the target's noun."""
    for start, end, number in sorted(sentence.spans, reverse=True):
        if number == 0:
            sentence = _edited(sentence, start, end, token)
    return sentence


def with_synonyms(sentence: Sentence, chance: float, random: Random) -> Sentence:
    """`sentence` with each name of a known class swapped for a synonym, at this `chance`."""
    pattern, table = _synonyms()
    for found in reversed(list(pattern.finditer(sentence.text))):
        start, end = found.span()
        splits = any(start < edge < end for span in sentence.spans for edge in span[:2])
        if (others := table[found[0].lower()]) and not splits and random.random() < chance:
            sentence = _edited(sentence, start, end, random.choice(others))
    return sentence


def _edited(sentence: Sentence, start: int, end: int, new: str) -> Sentence:
    def moved(at: int) -> int:
        return at + (len(new) - (end - start)) * (at >= end)

    spans = tuple((moved(first), moved(last), number) for first, last, number in sentence.spans)
    return replace(sentence, text=sentence.text[:start] + new + sentence.text[end:], spans=spans)
