"""Which surfaces stand for which class."""

from functools import cache

import numpy as np

from gnl3d_ros.data.catalog import kinds, read_yaml
from gnl3d_ros.data.furniture import furniture_surface
from gnl3d_ros.data.primitives import VARIANTS, primitive_surface
from gnl3d_ros.data.surface import Surface


@cache
def sources() -> dict[str, tuple[list[str], list[str]]]:
    """For each class, the names of its recipes and of its furniture models."""
    listed, found = read_yaml("shapes.yaml"), {}
    for name, kind in kinds().items():
        words = listed.get(name, kind.shape).split()
        found[name] = [w for w in words if "/" not in w], [w for w in words if "/" in w]
    return found


def random_surface(kind: str, rng: np.random.Generator) -> Surface:
    """One of the shapes that an object of this class may have."""
    recipes, models = sources()[kind]
    if models and (not recipes or rng.random() < 0.5):
        return furniture_surface(models[rng.integers(len(models))])
    return primitive_surface(recipes[rng.integers(len(recipes))], int(rng.integers(VARIANTS)))
