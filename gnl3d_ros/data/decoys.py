"""Labels that a sentence's nouns do not name, though they may look as if they did.

Without them, any unknown word would seem to name any unknown label.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from random import Random

from gnl3d_ros.data.nouns import UNNAMED, Lexicon, catalog_lexicon, novel_noun, plural, spare_nouns
from gnl3d_ros.models.text import letter_triples

_NEAREST = 10


@cache
def _names_by_triple() -> dict[str, list[str]]:
    index = defaultdict(list)
    for name in (*catalog_lexicon().numbers, *spare_nouns()):
        for triple in dict.fromkeys(letter_triples(name)):
            index[triple].append(name)
    return index


@lru_cache(maxsize=4096)
def _spelt_like(noun: str) -> list[str]:
    shared = Counter(
        name for part in letter_triples(noun) for name in _names_by_triple().get(part, ())
    )
    return sorted(shared, key=lambda name: -shared[name] / len(name) ** 0.5)[:_NEAREST]


def _decoy(noun: str, random: Random) -> str:
    other, draw = random.choice(spare_nouns()), random.random()
    if draw < 0.35:
        return novel_noun(random.random)
    if draw < 0.7:
        return random.choice(_spelt_like(noun) or [other])
    first, *_ = noun.split()
    cut = random.randint(3, 5)
    return random.choice(
        [
            f"{first} {other}",
            first + other,
            noun[:cut] + other[-4:],
            other[:4] + noun[-cut:].strip(),
        ]
    )


def _may_name(noun: str, label: str, lexicon: Lexicon) -> bool:
    """By the catalogue, or as "stool" names a "footstool" and the other way round."""
    short, long = sorted((own.replace(" ", "").rstrip("s") for own in (noun, label)), key=len)
    fits = lexicon.fits(noun)
    heads = (label, label.split()[-1])
    return long.endswith(short) or any(fits[lexicon.numbers.get(own, UNNAMED)] for own in heads)


def decoys(nouns: Sequence[str], count: int, lexicon: Lexicon, random: Random) -> tuple[str, ...]:
    """Up to `count` labels, made mostly to resemble the first of `nouns`."""
    drawn = (_decoy(random.choice([nouns[0], *nouns]), random) for _ in range(count))
    return tuple(own for own in drawn if not any(_may_name(n, own, lexicon) for n in nouns))


def as_label(noun: str, random: Random) -> str:
    """The opposite of a decoy: a label that `noun` does name, at times in another form."""
    forms = [noun, noun.replace(" ", ""), plural(noun), f"{random.choice(spare_nouns())} {noun}"]
    return random.choices(forms, [70, 10, 8, 12])[0]
