"""A picture of an answer: the map from above, with each target marked."""

import math
import textwrap
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Polygon
from matplotlib.transforms import Bbox

from gnl3d_ros.scene.footprints import Footprints, extents, is_blank
from gnl3d_ros.scene.geometry import Floats
from gnl3d_ros.scene.result import Result, Target
from gnl3d_ros.scene.room import Room
from gnl3d_ros.viz.rooms import draw_room

_WIDTH, _MARGIN, _DPI = 11.0, 0.35, 130  # inches
_MOST_ROOMS, _MOST_PANELS, _MOST_LABELS = 30, 6, 24
_WIDEST_MAP = 80.0  # metres; beyond this an object is a speck
_INK, _MUTED, _FOUND, _MISSING = "#1f2430", "#6b7280", "#e11d74", "#b45309"


def draw_answer(result: Result, query: str, path: Path) -> None:
    """Write the picture to `path`, in the format that its suffix names."""
    answer_figure(result, query).savefig(path, dpi=_DPI)


def answer_figure(result: Result, query: str) -> Figure:
    """The whole map if that is readable, or else one panel for each of the best few rooms."""
    rooms = [room for room in result.rooms.values() if not is_blank(room)]
    views = [rooms] if _fit_together(rooms) else [[room] for room in _best_rooms(result, rooms)]
    columns = 2 if len(views) == 4 else min(len(views), 3) or 1
    rows = math.ceil(len(views) / columns)
    width = (_WIDTH - 2 * _MARGIN) / columns
    shapes = [np.ptp(_bounds(view), axis=0) for view in views]
    height = min(max([2.0, *(width * y / x for x, y in shapes)]), 7.5 if rows == 1 else 4.5)

    title = textwrap.wrap(f"“{query.strip()}”", 75, max_lines=3, placeholder=" …”")
    header = 0.75 + 0.3 * len(title)
    figure = Figure(figsize=(_WIDTH, header + rows * height + _MARGIN / 2), dpi=_DPI)
    inches, top = figure.dpi_scale_trans, figure.get_figheight()
    summary = _summary(result, [room for view in views for room in view], len(rooms))
    for text, drop, size, colour in (
        ("\n".join(title), 0.28, 17, _INK),
        (summary, header - 0.4, 12, _FOUND if result.targets else _MISSING),
    ):
        figure.text(
            _MARGIN, top - drop, text, transform=inches, va="top", size=size, color=colour,
            weight="bold", parse_math=False,
        )  # fmt: skip
    for index, view in enumerate(views):
        row, column = divmod(index, columns)
        left, bottom = _MARGIN + column * width, top - header - (row + 1) * height
        axes = figure.add_axes((left / _WIDTH, bottom / top, width / _WIDTH, height / top))
        _draw_view(axes, view, result.targets, np.array([width, height]))
    return figure


def _bounds(rooms: Sequence[Room]) -> Floats:
    """The least and the greatest x and y (2, 2), with a border."""
    lows, highs = extents(rooms)
    return np.array([lows.min(axis=0) - 0.3, highs.max(axis=0) + 0.3])


def _fit_together(rooms: Sequence[Room]) -> bool:
    """Whether a few rooms lie side by side, not on top of each other or far apart."""
    if not 0 < len(rooms) <= _MOST_ROOMS:
        return False
    lows, highs = extents(rooms)
    common = np.minimum(highs[:, None], highs) - np.maximum(lows[:, None], lows)
    shared = common.clip(min=0).prod(axis=2)
    areas = shared.diagonal()
    piled = np.triu(shared > 0.4 * np.maximum(areas[:, None], areas), k=1).any()
    level = np.ptp([room.floor for room in rooms]) < 2
    return bool(level and not piled and np.ptp(_bounds(rooms), axis=0).max() < _WIDEST_MAP)


def _best_rooms(result: Result, rooms: Sequence[Room]) -> list[Room]:
    """The rooms that answer, or else those that came closest."""
    if result.targets:
        names = list(dict.fromkeys(target.room for target in result.targets))
        return [result.rooms[name] for name in names[:_MOST_PANELS]]
    return sorted(rooms, key=lambda room: -result.room_scores.get(room.name, 0))[:_MOST_PANELS]


def _summary(result: Result, shown: Sequence[Room], total: int) -> str:
    count, rooms = len(result.targets), len({target.room for target in result.targets})
    text = f"{count} {'match' if count == 1 else 'matches'} in {rooms} room{'s' * (rooms > 1)}"
    text = text if count else "not found"
    return text if len(shown) == total else f"{text}  ·  {len(shown)} of {total} rooms shown"


def _draw_view(
    axes: Axes, rooms: Sequence[Room], targets: Sequence[Target], inches: Floats
) -> None:
    low, high = _bounds(rooms)
    scale = float(72 * ((inches - (0.1, 0.5)) / (high - low)).min())  # points to a metre
    start, stop = (low + high) / 2 + np.outer([-1, 1], 36 * inches / scale)
    axes.set(xlim=(start[0], stop[0]), ylim=(start[1], stop[1]))
    axes.set_axis_off()
    taken = []
    for room in rooms:
        draw_room(axes, room, scale)
        least, most = _bounds([room])
        name = axes.text(
            (least[0] + most[0]) / 2, most[1] - 0.3, _short(room.name), ha="center", va="bottom",
            size=10, color=_INK, weight="bold", parse_math=False, zorder=4,
            bbox={"boxstyle": "round,pad=0.25", "fc": "white", "ec": "#d1d5db", "alpha": 0.95},
        )  # fmt: skip
        taken.append(name.get_window_extent().padded(4))
    _draw_scale_bar(axes, start, scale)
    names = {room.name for room in rooms}
    shown = [target for target in targets if target.room in names]
    taken += [_draw_box(axes, target, scale) for target in shown]
    for target in shown[:_MOST_LABELS]:
        taken.append(_draw_label(axes, target, taken))


def _draw_scale_bar(axes: Axes, corner: Floats, scale: float) -> None:
    metres = 10 ** math.floor(math.log10(150 / scale))
    x, y = corner + 8 / scale
    axes.plot([x, x + metres], [y, y], color=_MUTED, linewidth=2, solid_capstyle="butt")
    axes.text(x + metres + 4 / scale, y, f"{metres:g} m", va="center", size=9, color=_MUTED)


def _draw_box(axes: Axes, target: Target, scale: float) -> Bbox:
    """Outline a target, never too small to see, and return the pixels that it takes."""
    halves = np.maximum(np.array([target.size[:2]]) / 2, 3 / scale)
    corners = Footprints(np.array([target.center[:2]]), halves, np.array([target.yaw])).corners()[0]
    axes.add_patch(Polygon(corners, fill=False, edgecolor="white", linewidth=4, zorder=5))
    box = Polygon(corners, facecolor=f"{_FOUND}40", edgecolor=_FOUND, linewidth=2, zorder=6)
    return axes.add_patch(box).get_window_extent()


def _draw_label(axes: Axes, target: Target, taken: Sequence[Bbox]) -> Bbox:
    """Put a target's label and score at the nearest free place, and return its pixels."""
    text = f"{_short(target.label) or f'object {target.instance_id}'}  {target.score:.2f}"
    label = axes.text(
        *target.center[:2], text, ha="center", va="center", size=9.5, color="white", weight="bold",
        parse_math=False, zorder=8, bbox={"boxstyle": "round,pad=0.3", "fc": _FOUND, "ec": "white"},
    )  # fmt: skip
    extent = label.get_window_extent().padded(7)

    def clashes(shift: tuple[float, float]) -> int:
        moved = extent.translated(*shift)
        inside = all(axes.bbox.contains(*corner) for corner in moved.get_points())
        return moved.count_overlaps(taken) + 10 * (not inside)

    shifts = [
        (x * (gap + extent.width / 2), y * (gap + extent.height / 2))
        for gap in range(10, 200, 14)
        for x, y in ((0, 1), (0, -1), (1, 0), (-1, 0), (0.7, 1), (-0.7, 1), (0.7, -1), (-0.7, -1))
    ]
    shift = min(shifts, key=clashes)
    x, y = axes.transData.inverted().transform(axes.transData.transform(target.center[:2]) + shift)
    label.set_position((x, y))
    axes.plot([target.center[0], x], [target.center[1], y], color=_FOUND, linewidth=1, zorder=7)
    return extent.translated(*shift)


def _short(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= 28 else f"{text[:27]}…"
