"""Random shapes built from simple solids. Each public function of these modules draws one."""

import inspect
import zlib
from collections.abc import Callable
from functools import cache

import numpy as np

from gnl3d_ros.data.primitives import fixtures, furnishings, things
from gnl3d_ros.data.primitives.sketch import Sketch
from gnl3d_ros.data.surface import Surface

VARIANTS = 24

RECIPES: dict[str, Callable[[Sketch], None]] = {
    name: function
    for module in (fixtures, furnishings, things)
    for name, function in inspect.getmembers(module, inspect.isfunction)
    if function.__module__ == module.__name__
}


@cache
def primitive_surface(name: str, variant: int) -> Surface:
    """The same surface for the same recipe and variant."""
    seed = zlib.crc32(f"{name} {variant}".encode())
    sketch = Sketch(np.random.default_rng(seed))
    RECIPES[name](sketch)
    return Surface.of_triangles(sketch.triangles(), seed)
