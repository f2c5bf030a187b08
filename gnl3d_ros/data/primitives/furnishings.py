"""Seats, tables, beds and storage."""

from itertools import pairwise

import numpy as np

from gnl3d_ros.data.primitives.sketch import ALL, Sketch, ends, middle


def chair(s: Sketch) -> None:
    seat, arms = s.between(0.46, 0.6), s.chance(0.4)
    x = middle(0.85) if arms else ALL
    s.soft(x, (0, 0.85), (seat - s.between(0.05, 0.14), seat), 0.3)
    back = seat + s.between(-0.05, 0.2)
    s.soft(x, (0.75, s.between(0.82, 0.9)), (back, 1), s.between(0.2, 0.6)).lean(0.13)
    s.legs(seat, s.between(0.04, 0.1), 0.02)
    for side in ends(0.08):
        s.box(side, (0.8, 0.87), (seat, 0.78))
        if arms:
            s.box(side, (0.1, 0.85), (0.74, 0.79)).box(side, (0.1, 0.17), (seat, 0.75))


def office_chair(s: Sketch) -> None:
    seat = s.between(0.45, 0.58)
    s.soft(middle(0.78), (0.02, 0.8), (seat - 0.11, seat))
    back = seat + s.between(0, 0.12)
    s.soft(middle(s.between(0.6, 0.8)), (0.75, 0.88), (back, 1), s.between(0.4, 0.8)).lean(0.12)
    s.box(middle(0.12), (0.8, 0.88), (seat - 0.1, 0.75)).round(
        middle(0.12), middle(0.12), (0.1, seat)
    )
    for angle in np.arange(5) * 2 * np.pi / 5 + s.between(0, 7):
        for reach in (0.1, 0.2, 0.3, 0.4):
            x, y = 0.5 + reach * np.cos(angle), 0.5 + reach * np.sin(angle)
            s.box((x - 0.05, x + 0.05), (y - 0.05, y + 0.05), (0 if reach > 0.3 else 0.07, 0.12))
    for side in ends(0.11) if s.chance(0.7) else ():
        s.soft(side, (0.2, 0.7), (seat + 0.16, seat + 0.22))
        s.box(side, (0.45, 0.53), (seat - 0.05, seat + 0.17))


def chair_stack(s: Sketch) -> None:
    s.legs(0.6, 0.07)
    for seat in np.linspace(0.33, 0.68, s.count(3, 6)):
        s.box(ALL, (0, 0.8), (seat - 0.04, seat)).box(ALL, (0.78, 0.86), (seat, seat + 0.32)).lean(
            0.1
        )


def sofa(s: Sketch, arm: float = 0.1, seats: int = 3) -> None:
    seat, foot, power = s.between(0.45, 0.56), s.between(0, 0.15), s.between(0.15, 0.5)
    arm *= s.between(0.6, 1.4)
    s.box(ALL, (0.03, 0.95), (foot, seat - 0.1)).legs(foot + 0.01, 0.05)
    s.soft(ALL, (0.75, 0.95), (foot, s.between(0.85, 1)), power).lean(0.05)
    edges = np.linspace(arm, 1 - arm, s.count(1, seats) + 1)
    for x in pairwise(edges):
        s.soft(x, (0, 0.75), (seat - 0.18, seat), power).crumple(0.004)
        s.soft(x, (0.58, 0.8), (seat - 0.05, 1), power).lean(0.12).crumple(0.006)
    top = s.between(0.65, 0.9)
    for side in ends(arm) if s.chance(0.85) else ():
        s.soft(side, (0.02, 0.95), (foot, top), power)


def armchair(s: Sketch) -> None:
    sofa(s, arm=0.17, seats=1)


def corner_sofa(s: Sketch) -> None:
    depth, wing = s.between(0.4, 0.6), ends(0.36)[s.count(0, 1)]
    s.soft(ALL, (depth, 1), (0, 0.52), 0.2).soft(wing, ALL, (0, 0.52), 0.2)
    s.soft(ALL, (0.82, 1), (0.3, 1), 0.3).crumple(0.008)
    for side in ends(0.1):
        s.soft(side, (0 if wing[0] <= side[0] < wing[1] else depth, 1), (0, s.between(0.7, 1)), 0.3)


def stool(s: Sketch) -> None:
    s.round(z=(s.between(0.8, 0.94), 1), power=s.between(0.3, 1.2))
    if s.chance(0.3):
        s.round(radii=(0, 0.8, 0.12, 0.12), levels=(0, 0, 0.06, 1))
        return
    s.legs(0.9, 0.1, 0.08)
    for side in ends(0.06, 0.1):
        s.box(side, middle(0.8), (0.3, 0.35)).box(middle(0.8), side, (0.3, 0.35))


def table(s: Sketch) -> None:
    under = s.between(0.85, 0.96)
    s.box(z=(under, 1))
    if s.chance(0.55):
        s.legs(under, s.between(0.04, 0.09), s.between(0, 0.1))
        if s.chance(0.25):
            s.box(middle(0.9), middle(0.9), (0.2, 0.25))
        return
    depth = s.between(0.1, 0.9)
    for side in ends(0.04, s.between(0, 0.22)):
        s.box(side, middle(depth), (0, under)).box(side, middle(0.85), (0, 0.05))


def round_table(s: Sketch) -> None:
    s.round(z=(s.between(0.9, 0.96), 1), power=1 if s.chance(0.7) else 0.2)
    stem = s.between(0.08, 0.25)
    s.round(middle(0.6), middle(0.6), (0, 0.92), (0, 1, stem, stem), (0, 0, 0.08, 1))


def desk(s: Sketch) -> None:
    s.box(z=(0.94, 1))
    for side in (0, 1):
        s.box(ends(0.28 if s.chance(0.4) else 0.03)[side], (0.03, 1), (0, 0.94))
    if s.chance(0.5):
        s.box(ALL, (0.95, 1), (s.between(0, 0.5), 0.94))
    if s.chance(0.2):
        s.box(ALL, (0.7, 1), (1, s.between(1.1, 1.4)))


def cabinet(s: Sketch) -> None:
    plinth = s.between(0, 0.1)
    s.box(ALL, (0.05, 1), (plinth, 1)).box(middle(0.96), (0.15, 1), (0, plinth + 0.01))
    s.box(ALL, (s.between(0, 0.05), 1), (0.97, 1))
    columns, rows = s.count(1, 3), s.count(1, 4)
    for x in np.arange(columns) / columns:
        for z in plinth + (1 - plinth) * np.arange(rows) / rows:
            s.box((x + 0.01, x + 0.97 / columns), (0.02, 0.05), (z, z + 0.85 / rows))


def nightstand(s: Sketch) -> None:
    s.box(z=(s.between(0.6, 0.9), 1))
    if s.chance(0.5):
        s.legs(0.9, 0.1)
    else:
        s.box((0, 0.05)).box((0.95, 1)).box(y=(0.95, 1))
    if s.chance(0.7):
        level = s.between(0.05, 0.35)
        s.box(z=(level, level + 0.05))


def shelf(s: Sketch) -> None:
    if s.chance(0.3):
        s.legs(1, 0.05)
    else:
        s.box((0, 0.03)).box((0.97, 1)).box(y=(0.96, 1))
    levels, full = np.linspace(0.02, 0.97, s.count(3, 6)), s.between(0, 1)
    for z in levels:
        s.box(z=(z, z + 0.03))
    for z in levels[:-1]:
        for x in np.arange(4) / 4:
            if s.chance(full):
                top = z + (levels[1] - levels[0]) * s.between(0.4, 0.9)
                s.box((x, x + s.between(0.1, 0.25)), (s.between(0, 0.4), 0.95), (z, top))


def bed(s: Sketch) -> None:
    top = s.between(0.45, 0.9)
    s.soft(ALL, (0.02, 0.97), (s.between(0, 0.3), top), 0.2).crumple(0.008).legs(0.3, 0.05)
    s.soft(ALL, (0, s.between(0.4, 0.8)), (top - 0.3, top + 0.05), 0.3).crumple(0.02)
    if s.chance(0.75):
        s.box(ALL, (0.96, 1), (s.between(0, top), s.between(1, 1.35)))
    if s.chance(0.25):
        s.box(ALL, (0, 0.03), (0, top + 0.1))
    for side in ends(0.4, 0.05) if s.chance(0.4) else ():
        s.soft(side, (0.75, 0.95), (top - 0.05, top + 0.2), 0.7)


def lamp(s: Sketch, share: float = 0.45) -> None:
    start, stem = 1 - share * s.between(0.7, 1.4), s.between(0.08, 0.45) * share / 0.45
    s.round(z=(start, 1), radii=(1, s.between(0.5, 1.1)), levels=(0, 1), power=s.between(0.6, 1.2))
    s.round(middle(0.55), middle(0.55), (0, 0.04))
    s.round(middle(stem), middle(stem), (0, start + 0.1), (0.6, 1, 0.3), (0, 0.4, 1))


def shade(s: Sketch) -> None:
    s.round(z=(0.2, 1), radii=(1, s.between(0.55, 1)), levels=(0, 1), power=s.between(0.3, 1.1))
    s.round(middle(0.2), middle(0.2), (s.between(-0.2, 0.2), 0.5))


def floor_lamp(s: Sketch) -> None:
    lamp(s, share=0.15)


def pillow(s: Sketch) -> None:
    if s.chance(0.5):
        s.soft(power=s.between(0.5, 0.9)).crumple(0.025)
    else:
        s.soft(y=(0, s.between(0.4, 0.7)), power=s.between(0.4, 0.8)).lean(0.5).crumple(0.02)
