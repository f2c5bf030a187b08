"""Fills in templates by chance, and keeps track of where the nouns land."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from random import Random
from typing import Any

from gnl3d_ros.data.catalog import read_yaml
from gnl3d_ros.data.meaning import Mention
from gnl3d_ros.data.nouns import is_vague, plural

_CHOICE = re.compile(r"\(([^()]*)\)")
_MARKED = re.compile("\x01(.)([^\x02]*)\x02")  # a noun, after the number of its mention
NUMBERS = [
    "",
    "(one|1|a single)",
    "(two|two|2)",
    "(three|three|3)",
    "(four|4)",
    "(five|5)",
    "(six|6)",
]


@dataclass(frozen=True)
class Sentence:
    """Text, and where its nouns are."""

    text: str
    spans: tuple[tuple[int, int, int], ...]
    """Start, end and number of each noun, counting mentions as `Mention.walk` does."""
    rambling: bool
    """It says things that no map can confirm."""


@cache
def _tables() -> tuple[dict[str, Any], dict[str, Any]]:
    return read_yaml("relations.yaml"), read_yaml("phrases.yaml")


class Phrasebook:
    """The templates, as one sentence about `target` draws on them. `nouns` swaps some nouns."""

    def __init__(self, target: Mention, random: Random, nouns: Mapping[str, str]) -> None:
        self.target, self.random, self.nouns = target, random, nouns
        self.relations, self.phrases = _tables()
        self.slots = {"noun": self.noun(target), "nouns": self.noun(target, many=True)}
        self.rambling = False

    def noun(self, mention: Mention, many: bool = False) -> str:
        """The mention's noun, between marks that `finish` takes out."""
        noun = self.nouns.get(mention.noun, mention.noun)
        noun = plural(noun) if many and not is_vague(noun) else noun
        return f"\x01{chr(ord('A') + list(self.target.walk()).index(mention))}{noun}\x02"

    def names_target(self, text: str) -> bool:
        return "\x01A" in text

    def odds(self, probability: float) -> bool:
        return self.random.random() < probability

    def ramble(self, probability: float) -> bool:
        """Whether to add idle words."""
        added = self.odds(probability)
        self.rambling |= added
        return added

    def say(self, table: str, **slots: str) -> str:
        """One of the templates under this key of `phrases.yaml`, filled in."""
        return self.fill(self.random.choice(self.phrases[table]), **slots)

    def fill(self, template: str, **slots: str) -> str:
        text = template.format_map(self.slots | slots) if "{" in template else template
        while "(" in text:
            text = _CHOICE.sub(lambda found: self.random.choice(found[1].split("|")), text)
        return text

    def finish(self, text: str) -> Sentence:
        """`text` as someone might type it, with its nouns found."""
        text = re.sub(r" +", " ", re.sub(r" +([,.;])", r"\1", text)).strip(" ,")
        if self.odds(0.12):
            text = _mistype(text, self.random)
        if self.odds(0.15):
            text = re.sub("[,.;]", "", text)
        text += self.random.choice(["", "", "", ".", ".", ".", "?"])
        spans = []
        for before, found in enumerate(_MARKED.finditer(text)):
            start = found.start() - 3 * before
            spans.append((start, start + len(found[2]), ord(found[1]) - ord("A")))
        return Sentence(_MARKED.sub(r"\2", text), tuple(spans), self.rambling)


def _mistype(text: str, random: Random) -> str:
    words = list(re.finditer("[a-z]{5,}", text))
    if not words:
        return text
    chosen = random.choice(words)
    at = random.randrange(chosen.start() + 1, chosen.end() - 1)
    first, second = text[at], text[at + 1]
    slip = random.choice(
        [second, second + first, first * 2 + second, random.choice("aeiou") + second]
    )
    return text[:at] + slip + text[at + 2 :]
