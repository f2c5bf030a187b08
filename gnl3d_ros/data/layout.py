"""Furnished rooms, drawn from the recipes in `rooms.yaml`."""

import math
from dataclasses import replace
from functools import cache
from random import Random
from typing import Any

import numpy as np

from gnl3d_ros.data.catalog import PAINTS, PALETTES, kinds, read_yaml
from gnl3d_ros.data.plan import Item, Plan

__all__ = ["Item", "furnish", "room_types"]

_TRIES = 8
_SEAT_HEIGHT = {"bed": 0.55, "sofa": 0.43, "chair": 0.46}
_HOLDS_THINGS = {"table", "cabinet", "shelf", "bed", "sofa"}


@cache
def _recipes() -> dict[str, Any]:
    return read_yaml("rooms.yaml")


def room_types() -> list[str]:
    """The names that `furnish` takes."""
    return list(_recipes()["rooms"])


def furnish(
    rng: np.random.Generator, room_type: str | None = None, strays: float = 2.5
) -> list[Item]:
    """The items of one room, its floor and walls first. One corner of the floor is the origin.

    About `strays` classes are drawn from the whole catalogue, so that training sees every one.
    """
    random = Random(int(rng.integers(2**62)))
    rooms = _recipes()["rooms"]
    room_type = room_type or random.choices(list(rooms), [r["share"] for r in rooms.values()])[0]
    recipe = rooms[room_type]
    length, width = (random.uniform(*recipe["side"]) for _ in range(2))
    room = _Furnisher(random, Plan(random, length, width, random.uniform(2.3, 3.0)))

    wanted = [*recipe["things"].items(), *_recipes()["everywhere"].items()]
    wanted.sort(key=lambda entry: entry[0] != "door")  # a door needs a free stretch of wall
    movable = [name for name, kind in kinds().items() if kind.place != "structure"]
    wanted += [(random.choice(movable), 1.4) for _ in range(room.count(strays))]
    for name, mean in wanted:
        room.place(name, room.count(mean))
    return room.structure + room.plan.items


class _Furnisher:
    """Places things in one plan, under one light."""

    def __init__(self, random: Random, plan: Plan) -> None:
        self.random, self.plan = random, plan
        self.models: dict[str, Item] = {}
        # Scans are dim, warm and washed out; hand-written maps are not.
        murk = 0.0 if random.random() < 0.12 else random.uniform(0.4, 1.0)
        warmth = murk * random.uniform(-0.05, 0.3)
        gain = 1 - murk * random.uniform(0.08, 0.42)
        self.light, self.murk = (gain, gain * (1 - 0.42 * warmth), gain * (1 - warmth)), murk
        wall = self._draw("wall")
        self.walls = [replace(wall, center=c, size=s, yaw=yaw) for c, s, yaw in plan.walls()]
        slab, x, y = (plan.length, plan.width, 0.04), plan.length / 2, plan.width / 2
        self.structure = [
            replace(self._draw("floor"), center=(x, y, -0.02), size=slab),
            *self.walls,
        ]
        if random.random() < 0.3:
            ceiling = replace(self._draw("ceiling"), center=(x, y, plan.height), size=slab)
            self.structure.append(ceiling)

    def count(self, mean: float) -> int:
        """A count with this mean, where rare things often come in twos and threes."""
        draw = self.random.random
        if mean < 0.8:
            return self.random.choice([1, 1, 1, 1, 2, 2, 3]) if draw() < mean / 1.4 else 0
        return int(mean * self.random.uniform(0.35, 1.65) + draw())

    def place(self, name: str, count: int) -> None:
        """Place up to `count` of a class, scattered or in a row, each with its companions."""
        last, in_row = None, self.random.random() < 0.45
        for _ in range(count):
            model = self._draw(name)
            for attempt in range(_TRIES):
                if last and in_row and attempt < 2:
                    item, host = self._beside(model, last, last.bottom), None
                else:
                    item, host = self._anywhere(model)
                if self.plan.add(item, host, collide=item.size[2] > 0.04 or item.bottom > 0.1):
                    self._accompany(last := item)
                    break

    def _accompany(self, host: Item, depth: int = 0) -> None:
        for where, things in _recipes()["companions"].get(host.kind, {}).items():
            for name, mean in things.items():
                for _ in range(self.count(mean / (1 + depth * (name == host.kind) * 9))):
                    model = self._draw(name)
                    for _ in range(_TRIES // 2):
                        item = self._near(model, host, where)
                        if self.plan.add(item, host, collide=where != "sunk"):
                            if depth < 2 and where not in ("above", "under", "inside"):
                                self._accompany(item, depth + 1)
                            break

    def _draw(self, name: str) -> Item:
        """An unplaced item. Things of one class in one room are often alike."""
        random, kind = self.random, kinds()[name]
        if name not in self.models or random.random() < (0.2 if kind.shape == "chair" else 0.55):
            loose = kind.shape in ("table", "cabinet", "shelf", "panel", "window", "box", "blob")
            scale = random.lognormvariate(0, 0.18 if loose else 0.08)
            width, depth, height = (
                side * scale**weight * random.lognormvariate(0, spread if loose else 0.08)
                for side, weight, spread in zip(
                    kind.size,
                    (1, 0.7, 0.3 if kind.shape == "table" else 1),
                    (0.22, 0.12, 0.06 if kind.shape == "table" else 0.16),
                    strict=True,
                )
            )
            paint = random.choices(list(PAINTS), PALETTES[kind.palette])[0]
            size = width, depth, min(height, self.plan.height - 0.05)
            shade = random.lognormvariate(-0.05, 0.04 if paint == "white" else 0.17)
            red, green, blue = (shade * value + random.gauss(0, 7) for value in PAINTS[paint])
            self.models[name] = Item(name, (0, 0, 0), size, 0.0, (red, green, blue), paint)
        model = self.models[name]
        wash, shadow = self.murk * random.uniform(0.1, 0.5), random.gauss(1, 0.1 * self.murk)
        grey = 0.5 * sum(model.color) / 3 + 55
        red, green, blue = (
            min(max(((1 - wash) * value + wash * grey) * light * shadow, 0), 255)
            for value, light in zip(model.color, self.light, strict=True)
        )
        return replace(model, color=(red, green, blue))

    def _anywhere(self, model: Item) -> tuple[Item, Item | None]:
        """Where the item's class usually is, and what it stands on there."""
        random, kind, plan = self.random, kinds()[model.kind], self.plan
        place = kind.place
        if place == "top" or (place == "loose" and random.random() < 0.4):
            hosts = [item for item in plan.items if kinds()[item.kind].shape in _HOLDS_THINGS]
            if hosts and random.random() < 0.92:
                host = random.choice(hosts)
                return self._near(model, host, "top"), host
        bottom = plan.height - model.size[2] if place == "ceiling" else 0.0
        if place == "hung":
            bottom = self._hung_bottom(model)
        elif kind.shape in ("shelf", "cabinet") and model.size[2] < 1 and random.random() < 0.08:
            bottom, place = random.uniform(1.1, 1.5), "hung"
        if random.random() < {"hung": 1.0, "wall": 0.87, "ceiling": 0.0}.get(place, 0.4):
            wall = random.choices(self.walls, [wall.size[0] for wall in self.walls])[0]
            slack = max(wall.size[0] - model.size[0], 0) / 2
            along = max(-slack, min(slack, random.uniform(-1.25, 1.25) * slack))
            gap = 0.0 if place == "hung" else random.expovariate(14)
            if model.kind == "bed" and random.random() < 0.2:  # its long side to the wall
                out = (wall.size[1] + model.size[0]) / 2 + gap
                yaw = wall.yaw + math.copysign(math.pi / 2, -along)
                return _put(model, wall.point(along * 0.7, out), 0, yaw), None
            out = (wall.size[1] + model.size[1]) / 2 + gap
            return _put(model, wall.point(along, out), bottom, wall.yaw), None
        x, y = (side * random.betavariate(2, 2) for side in (plan.length, plan.width))
        inward = math.atan2(plan.width / 2 - y, plan.length / 2 - x) + math.pi / 2
        yaw = round(random.gauss(inward, 0.7) / (math.pi / 2)) * math.pi / 2
        askew = 0.6 if max(model.size[:2]) < 0.95 else 0.04
        return _put(model, (x, y), bottom, random.gauss(yaw, askew)), None

    def _hung_bottom(self, model: Item) -> float:
        kind = kinds()[model.kind]
        usual = kind.elevation - kind.size[2] / 2
        if usual < 0.15:
            return max(usual, 0.0)
        return max(
            self.random.gauss(kind.elevation, 0.16 * kind.elevation) - model.size[2] / 2, 0.05
        )

    def _beside(self, model: Item, host: Item, bottom: float) -> Item:
        """To one side of `host`, with their backs in line."""
        right = (host.size[0] + model.size[0]) / 2 + self.random.expovariate(7)
        place = host.point(self.random.choice([-right, right]), (model.size[1] - host.size[1]) / 2)
        return _put(model, place, bottom, host.yaw)

    def _near(self, model: Item, host: Item, where: str) -> Item:
        """On, in, under, over, before, beside or around `host`."""
        random, shape = self.random, kinds()[host.kind].shape
        (width, depth, height), hung = model.size, kinds()[model.kind].place == "hung"
        right = random.uniform(-0.5, 0.5) * max(host.size[0] - width, 0.1)
        forward = random.uniform(-0.5, 0.5) * max(host.size[1] - depth, 0.05)
        back, yaw = (depth - host.size[1]) / 2, host.yaw
        if where == "beside":
            return self._beside(model, host, self._hung_bottom(model) if hung else 0.0)
        if where == "top":
            bottom = min(host.top, host.bottom + _SEAT_HEIGHT.get(shape, 9))
            forward = {"pillow": back + random.expovariate(7), "monitor": back + 0.08}.get(
                model.kind, forward
            )
        elif where == "inside":
            bottom = host.bottom + random.random() * max(host.size[2] - height, 0)
        elif where == "sunk":
            if kinds()[model.kind].shape != "basin":
                model, right = replace(model, size=(host.size[0] + 0.06, depth, height)), 0.0
            bottom, forward = max(host.top + 0.05 - height, 0), 0.0
        elif where == "under":
            on_wall = kinds()[host.kind].place == "hung"
            forward = back if on_wall else forward
            room = (host.bottom if on_wall else host.top - 0.1) - 0.03
            model = replace(model, size=(width, depth, max(min(height, room), 0.1)))
            bottom = max(min(self._hung_bottom(model), room - height), 0) if hung else 0.0
        elif where == "above":
            depth = min(depth, 0.38)
            model = replace(model, size=(width, depth, height if hung else min(height, 0.75)))
            bottom = host.top + random.uniform(0.05 if hung else 0.3, 0.7)
            forward = (depth - host.size[1]) / 2
        else:
            return self._facing(model, host, around=where == "around")
        return _put(model, host.point(right, forward), bottom, yaw)

    def _facing(self, model: Item, host: Item, around: bool) -> Item:
        """In front of `host`, or on any of its sides. Chairs are tucked in and askew."""
        random, (width, depth, height) = self.random, host.size
        if around:
            quarter = random.choices(range(4), [width**2, depth**2] * 2)[0]
            size = (depth, width, height) if quarter % 2 else host.size
            host = replace(host, yaw=host.yaw + quarter * math.pi / 2, size=size)
        kind = kinds()[model.kind]
        seat, hung = kind.shape in ("chair", "stool"), kind.place == "hung"
        gap = random.uniform(-0.35, 0.25) if seat else 0.0 if hung else random.uniform(0.15, 0.55)
        right = (
            random.uniform(-0.5, 0.5) * max(host.size[0] - model.size[0], 0) * (1 if seat else 0.4)
        )
        place = host.point(right, (host.size[1] + model.size[1]) / 2 + gap)
        yaw = host.yaw + (random.gauss(math.pi, 0.3) if seat else 0.0)
        return _put(model, place, self._hung_bottom(model) if hung else 0.0, yaw)


def _put(model: Item, place: tuple[float, float], bottom: float, yaw: float) -> Item:
    return replace(model, center=(*place, bottom + model.size[2] / 2), yaw=yaw)
