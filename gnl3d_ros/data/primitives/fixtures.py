"""What is built into a room or hangs on its walls."""

import numpy as np

from gnl3d_ros.data.primitives.sketch import ALL, Sketch, ends, middle


def panel(s: Sketch) -> None:
    s.box()


def wall(s: Sketch) -> None:
    s.box(y=(s.between(0, 0.8), 1))
    for _ in range(s.count(0, 2)):
        start = s.between(0, 0.85)
        span = start, min(start + s.between(0.05, 0.5), 1)
        s.box(*((span, ALL, ALL) if s.chance(0.6) else (ALL, ALL, span)))


def mirror(s: Sketch) -> None:
    """Only the rim: a depth camera gets little from a shiny face."""
    for side in ends(s.between(0.04, 0.25)):
        s.box(x=side)
    for side in ends(s.between(0.04, 0.25))[: s.count(1, 2)]:
        s.box(z=side)


def dispenser(s: Sketch) -> None:
    bottom = s.between(0, 0.3)
    s.soft(ALL, (0, s.between(1, 1.3)), (bottom, 1), s.between(0.2, 0.6))
    s.box(middle(s.between(0.3, 0.8)), (s.between(0.1, 0.5), 0.6), (0, bottom + 0.1))


def doorframe(s: Sketch) -> None:
    width = s.between(0.05, 0.12)
    s.box((0, width)).box((1 - width, 1)).box(z=(1 - width / 2, 1))


def door(s: Sketch) -> None:
    front = s.between(0.2, 0.6)
    s.box(middle(0.96), (front, front + 0.3), (0, 0.99))
    s.soft(ends(0.12, 0.05)[s.count(0, 1)], (0, front), (0.46, 0.51))
    if s.chance(0.4):
        doorframe(s)


def window(s: Sketch) -> None:
    width = s.between(0.03, 0.08)
    for side in ends(width):
        s.box(x=side).box(z=side)
    panes = s.count(1, 3)
    for x in np.arange(1, panes) / panes:
        s.box((x - 0.02, x + 0.02), (0.6, 1))
    # A depth camera sees through glass, but not through a blind.
    if s.chance(0.65):
        s.box(ALL, (0.7, 0.8), (max(s.between(-1, 0.8), 0), 1)).crumple(0.01)


def frame(s: Sketch) -> None:
    s.legs(1, 0.08)
    for z in np.linspace(0.2, 0.95, s.count(2, 4)):
        for side in ends(0.08):
            s.box(ALL, side, (z, z + 0.05))


def stall(s: Sketch) -> None:
    bottom = s.between(0, 0.18)
    s.box(ends(0.04)[s.count(0, 1)], ALL, (bottom, 1))
    for side in (0, 1):
        s.box(ends(s.between(0.05, 0.3))[side], (0, 0.03))
    if s.chance(0.4):
        s.box((0, 0.04), ALL, (bottom, 1)).box((0.96, 1), ALL, (bottom, 1))


def alcove(s: Sketch) -> None:
    s.box((0, 0.04)).box((0.96, 1)).box(y=(0.96, 1)).box(z=(0, 0.04))


def curtain(s: Sketch) -> None:
    s.cloth(folds=s.between(1, 7)).crumple(0.008)
    if s.chance(0.5):
        s.cloth((0.1, 0.9), (s.between(0.5, 1), 1.5), folds=s.between(0.5, 3))


def garment(s: Sketch) -> None:
    s.soft(power=s.between(0.3, 0.9)).crumple(0.04)
    s.cloth(middle(0.8), (0, 0.5), (0, 0.8), folds=s.between(1, 3))


def radiator(s: Sketch) -> None:
    fins = s.count(8, 16)
    s.box(ALL, (0.15, 0.85), (0.12, 0.95))
    for x in np.arange(fins) / fins:
        s.box((x, x + 0.6 / fins), ALL, (0.1, 1))


def bar(s: Sketch) -> None:
    s.round(y=(0, 0.5)).lay(0)
    for side in ends(0.04):
        s.box(x=side)


def disc(s: Sketch) -> None:
    s.round().lay(1)


def stairs(s: Sketch) -> None:
    steps = s.count(4, 11)
    for low in np.arange(steps) / steps:
        s.box(ALL, (low, 1), (low, low + 1 / steps))


def counter(s: Sketch) -> None:
    top = s.between(0.3, 0.8)
    s.box(z=(0, top)).box(y=(0.95, 1))


def basin(s: Sketch) -> None:
    rim = s.between(0.6, 0.95)
    s.tub(ALL, (0, 0.88), (0, rim), s.between(0.4, 0.9), s.between(0.25, 1))
    s.box(middle(0.08), (0.85, 0.93), (rim, 1)).box(middle(0.07), (0.6, 0.9), (0.92, 1))
    if s.chance(0.5):
        s.box(ALL, (0.8, 1), (rim - 0.15, rim))
    if s.chance(0.35):
        s.round(middle(s.between(0.15, 0.4)), (0.45, 0.8), (-s.between(0.3, 2.5), 0))


def tub(s: Sketch) -> None:
    s.tub(base=s.between(0.75, 0.9), power=s.between(0.2, 0.5)).box(y=(0, 0.1))


def toilet(s: Sketch) -> None:
    seat = s.between(0.5, 0.6)
    s.tub(middle(0.85), (0, 0.7), (0.2, seat), base=0.55).soft(middle(0.55), (0.15, 0.9), (0, 0.4))
    if s.chance(0.5):
        s.round(middle(0.85), (0, 0.7), (seat, seat + 0.04))
    if s.chance(0.75):
        s.soft(ALL, (0.7, 1), (seat - 0.1, 1), 0.25)
    else:
        s.round(middle(0.15), (0.85, 0.95), (0.4, 0.85))
