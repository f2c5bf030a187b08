"""A floor plan that is being filled: its walls, and the room left between its things."""

import math
from dataclasses import dataclass
from random import Random

Triple = tuple[float, float, float]

_WALL_THICKNESS = 0.1
_TOUCH = 0.04  # boxes may sink this far into each other


@dataclass(frozen=True)
class Item:
    """One object. Its front faces its own -y, which is turned by `yaw` about z."""

    kind: str
    center: Triple
    size: Triple
    """Width, depth and height."""
    yaw: float
    color: Triple
    paint: str = "white"
    """The colour's name, before the room's light fell on it."""

    @property
    def top(self) -> float:
        return self.center[2] + self.size[2] / 2

    @property
    def bottom(self) -> float:
        return self.center[2] - self.size[2] / 2

    def point(self, right: float, forward: float) -> tuple[float, float]:
        """A place relative to the centre; right is as seen when facing the item's front."""
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        return (
            self.center[0] + right * cos + forward * sin,
            self.center[1] + right * sin - forward * cos,
        )

    def reach(self) -> Triple:
        """Half the size of the axis-aligned box around the item."""
        cos, sin = abs(math.cos(self.yaw)), abs(math.sin(self.yaw))
        width, depth, height = self.size
        return (cos * width + sin * depth) / 2, (sin * width + cos * depth) / 2, height / 2


class Plan:
    """A rectangle, perhaps less one corner, and the items placed in it so far."""

    def __init__(self, random: Random, length: float, width: float, height: float) -> None:
        self.length, self.width, self.height = length, width, height
        self.items: list[Item] = []
        self._taken: list[tuple[Item | None, Triple, Triple]] = []
        self.corners = [(0.0, 0.0), (length, 0.0), (length, width), (0.0, width)]
        if min(length, width) > 2.6 and random.random() < 0.4:
            x, y = length * random.uniform(0.55, 0.88), width * random.uniform(0.55, 0.88)
            self.corners[2:3] = [(length, y), (x, y), (x, width)]
            middle = (x + length) / 2, (y + width) / 2, height / 2
            self._taken.append((None, middle, ((length - x) / 2, (width - y) / 2, height)))

    def walls(self) -> list[tuple[Triple, Triple, float]]:
        """Centre, size and yaw of each wall. Their fronts face into the room."""
        found = []
        for (x0, y0), (x1, y1) in zip(
            self.corners, self.corners[1:] + self.corners[:1], strict=True
        ):
            length, along = math.hypot(x1 - x0, y1 - y0), math.atan2(y1 - y0, x1 - x0)
            x = (x0 + x1 + _WALL_THICKNESS * math.sin(along)) / 2
            y = (y0 + y1 - _WALL_THICKNESS * math.cos(along)) / 2
            size = length, _WALL_THICKNESS, self.height
            found.append(((x, y, self.height / 2), size, along + math.pi))
        return found

    def add(self, item: Item, through: Item | None = None, collide: bool = True) -> bool:
        """Place `item` if it is inside and hits nothing but `through`. Says whether it was."""
        (x, y, z), reach = item.center, item.reach()
        dx, dy, dz = (half - _TOUCH for half in reach)
        if not (dx - 0.1 <= x <= self.length - dx + 0.1 and dy - 0.1 <= y <= self.width - dy + 0.1):
            return False
        if item.top > self.height + 0.1:
            return False
        for other, (ox, oy, oz), (rx, ry, rz) in self._taken if collide else ():
            hit = abs(x - ox) < dx + rx and abs(y - oy) < dy + ry and abs(z - oz) < dz + rz
            if hit and (other is None or other is not through):
                return False
        self.items.append(item)
        if collide:
            self._taken.append((item, item.center, reach))
        return True
