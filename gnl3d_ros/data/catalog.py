"""The classes and colours of generated objects."""

from dataclasses import dataclass
from functools import cache
from importlib import resources
from typing import Any

import yaml

PAINTS = {
    "white": (238, 238, 234),
    "grey": (138, 138, 140),
    "black": (32, 32, 35),
    "brown": (125, 82, 48),
    "beige": (208, 180, 138),
    "red": (190, 36, 36),
    "orange": (232, 124, 32),
    "yellow": (228, 204, 48),
    "green": (58, 138, 62),
    "blue": (48, 88, 185),
    "purple": (118, 62, 150),
    "pink": (232, 140, 172),
}

# How often each paint is drawn, in the order of PAINTS.
PALETTES = {
    "any": (5, 3, 4, 3, 2, 2, 1, 1, 2, 3, 1, 1),
    "mixed": (2, 3, 4, 4, 2, 1.5, 0.5, 0.4, 1, 2, 0.3, 0.2),
    "wood": (3, 1.2, 1.5, 6, 4, 0.2, 0.1, 0.1, 0.2, 0.3, 0, 0),
    "dark": (1, 3, 7, 1, 0.5, 0.6, 0.1, 0.1, 0.4, 1.2, 0.1, 0),
    "pale": (8, 2, 0.6, 0.5, 3, 0.1, 0, 0.3, 0.2, 0.3, 0, 0.1),
    "metal": (3, 5, 3, 0.2, 1, 0.2, 0, 0, 0.1, 0.1, 0, 0),
    "white": (20, 1, 0.3, 0, 1, 0, 0, 0, 0, 0.1, 0, 0),
    "black": (1, 2, 12, 0, 0, 0, 0, 0, 0, 0.3, 0, 0),
    "green": (0.2, 0, 0, 1, 0, 0.3, 0, 0.3, 10, 0, 0.2, 0.2),
    "blue": (0.3, 1, 1, 0, 0, 0, 0, 0.3, 2, 8, 0, 0),
    "red": (0, 0.3, 0, 0, 0, 10, 0, 0.3, 0.5, 0, 0, 0),
}


@dataclass(frozen=True)
class Kind:
    """A class of object; `kinds.yaml` explains the fields."""

    name: str
    size: tuple[float, float, float]
    shape: str
    place: str
    """One of wall, free, top, loose, ceiling, hung and structure."""
    elevation: float
    """The height of a hung object's centre."""
    palette: str
    synonyms: tuple[str, ...]
    looser: tuple[str, ...]


def read_yaml(name: str) -> Any:
    """One of this package's data files."""
    return yaml.safe_load(resources.files(__package__).joinpath(name).read_text(encoding="utf-8"))


@cache
def kinds() -> dict[str, Kind]:
    """Every class, by name."""
    found = {}
    for name, (*size, shape, place, palette, synonyms, looser) in read_yaml("kinds.yaml").items():
        hung = not isinstance(place, str)
        found[name] = Kind(
            name=name,
            size=tuple(size),
            shape=shape,
            place="hung" if hung else place,
            elevation=place if hung else 0.0,
            palette=palette,
            synonyms=tuple(filter(None, synonyms.split(", "))),
            looser=tuple(filter(None, looser.split(", "))),
        )
    return found
