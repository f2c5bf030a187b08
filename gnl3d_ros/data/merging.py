"""Rooms side by side as one room, so that a sentence about each has several targets."""

from collections.abc import Sequence

import numpy as np

from gnl3d_ros.scene.geometry import Ints, turn
from gnl3d_ros.scene.room import Room
from gnl3d_ros.scene.sample import Cloud
from gnl3d_ros.scene.survey import Survey

_APART = 0.5  # metres


def merged(name: str, parts: Sequence[tuple[Room, Ints]]) -> Room:
    """The given rows of each room, in a line along x. Ids count up from zero."""
    centers, yaws, points, colours, start = [], [], [], [], 0.0
    for room, rows in parts:
        survey = Survey(room)
        shift = survey.centers[0] - turn(room.centers[0], -room.heading)
        shift[0] += start + survey.half[0]
        start += 2 * survey.half[0] + _APART
        centers.append(turn(room.centers[rows], -room.heading) + shift)
        yaws.append(room.yaws[rows] - room.heading)
        if cloud := room.cloud:
            for own in (slice(*cloud.offsets[row : row + 2]) for row in rows):
                points.append((turn(cloud.xyz[own], -room.heading) + shift).astype(np.float32))
                colours += [] if cloud.rgb is None else [cloud.rgb[own]]
    labels = tuple(room.labels[row] for room, rows in parts for row in rows)
    whole = None
    if len(points) == len(labels):
        rgb = np.concatenate(colours) if len(colours) == len(labels) else None
        whole = Cloud(np.concatenate(points), rgb, np.cumsum([0, *map(len, points)]))
    return Room(
        name=name,
        ids=np.arange(len(labels)),
        labels=labels,
        centers=np.concatenate(centers),
        sizes=np.concatenate([room.sizes[rows] for room, rows in parts]),
        yaws=np.concatenate(yaws),
        colors=np.concatenate([room.colors[rows] for room, rows in parts]),
        heading=0.0,
        floor=0.0,
        cloud=whole,
    )
