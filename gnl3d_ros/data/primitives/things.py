"""What stands or lies on floors and furniture."""

from gnl3d_ros.data.primitives.sketch import ALL, Sketch, ends, middle


def box(s: Sketch) -> None:
    if s.chance(0.5):
        s.box()
    else:
        s.soft(power=s.between(0.1, 0.35))


def open_box(s: Sketch) -> None:
    s.tub(base=s.between(0.85, 1), power=0.15)
    if s.chance(0.6):
        s.soft(middle(0.85), middle(0.85), (0, s.between(0.4, 1.1))).crumple(0.03)


def bin(s: Sketch) -> None:
    base, power = s.between(0.7, 1), s.between(0.2, 1.1)
    s.tub(base=base, power=power)
    if s.chance(0.5):
        level = s.between(0.6, 1.05)
        s.soft(middle(0.92), middle(0.92), (level - 0.2, level), power).crumple(0.015)


def machine(s: Sketch) -> None:
    body = s.between(0.55, 0.9)
    s.soft(z=(0, body), power=0.15).soft(middle(s.between(0.6, 1)), (0.25, 1), (body - 0.1, 1), 0.2)
    s.box(middle(0.6), (-s.between(0, 0.2), 0.2), (body / 2, body / 2 + 0.06))


def cylinder(s: Sketch) -> None:
    s.round()


def bowl(s: Sketch) -> None:
    s.tub(base=s.between(0.4, 0.9))


def ball(s: Sketch) -> None:
    s.soft(power=1)


def bottle(s: Sketch) -> None:
    neck, shoulder = s.between(0.25, 0.6), s.between(0.5, 0.8)
    s.round(radii=(0, 1, 1, neck, neck, 0), levels=(0, 0, shoulder, shoulder + 0.15, 1, 1))


def blob(s: Sketch) -> None:
    s.soft(power=s.between(0.5, 1)).crumple(s.between(0.02, 0.06))
    for _ in range(s.count(0, 2)):
        x, y, z = (s.between(-0.1, 0.6) for _ in range(3))
        s.soft((x, x + 0.5), (y, y + 0.5), (z, z + 0.5), 0.8)


def backpack(s: Sketch) -> None:
    s.soft(y=(0.2, 0.9), power=s.between(0.55, 0.9)).lean(s.between(0, 0.4)).crumple(0.03)
    s.soft(middle(0.7), (0, 0.5), (0, 0.6), 0.6).crumple(0.02)


def cloth(s: Sketch) -> None:
    s.soft(power=0.7).crumple(0.09)


def shoes(s: Sketch) -> None:
    for side in ends(0.42):
        shift = s.between(0, 0.2)
        s.soft(side, (shift, shift + 1), (0, 0.6), 0.7).tub(side, (shift + 0.55, shift + 1))


def books(s: Sketch) -> None:
    count = s.count(5, 12)
    for index in range(count):
        x = index / count, (index + 1) / count
        s.box(x, (s.between(0, 0.25), 1), (0, s.between(0.7, 1)))


def screen(s: Sketch) -> None:
    bottom, front = s.between(0.1, 0.3), s.between(0.1, 0.4)
    s.box(ALL, (front, front + s.between(0.15, 0.35)), (bottom, 1)).lean(s.between(0, 0.3))
    s.box(middle(0.12), (front + 0.2, front + 0.45), (0, 0.6))
    s.round(middle(s.between(0.3, 0.5)), ALL, (0, 0.04), power=0.5)


def laptop(s: Sketch) -> None:
    s.box(y=(0, 0.78), z=(0, 0.1)).box(y=(0.75, 0.8)).lean(s.between(0.05, 0.35))


def plant(s: Sketch) -> None:
    pot, width = s.between(0.2, 0.4), s.between(0.3, 0.55)
    s.round(middle(width), middle(width), (0, pot), (0, 0.75, 1, 0))
    s.round(middle(0.06), middle(0.06), (pot, 0.8))
    for _ in range(s.count(8, 18)):
        x, y, z = s.between(0, 0.7), s.between(0, 0.7), s.between(pot, 0.9)
        s.box((x, x + 0.3), (y, y + 0.3), (z, z + 0.03)).crumple(0.05)


def fan(s: Sketch) -> None:
    s.round((0, 1), (s.between(0.2, 0.4), 1), (0.2, 0.65)).lay(1)
    s.round(middle(0.7), ALL, (0, 0.5), (0, 1, 0.2, 0.2), (0, 0, 0.1, 1))


def guitar(s: Sketch) -> None:
    s.soft(z=(0, 0.35), power=0.7).soft(middle(0.8), ALL, (0.25, 0.55), 0.7)
    s.box(middle(s.between(0.15, 0.35)), (0.3, 0.9), (0.5, 1)).lean(s.between(0, 0.8))


def stick(s: Sketch) -> None:
    s.soft(z=(0, s.between(0.15, 0.4))).round(middle(0.2), middle(0.2))


def person(s: Sketch) -> None:
    s.soft(z=(0.45, 0.86), power=0.6).soft(middle(0.36), middle(0.6), (0.85, 1), 1)
    for side in ends(0.32, 0.15):
        s.round(side, middle(0.6), (0, 0.5))
