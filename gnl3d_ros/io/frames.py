"""Bringing points and boxes from one frame into another."""

import numpy as np

from gnl3d_ros.scene.geometry import Floats


def move(xyz: Floats, transform: Floats) -> Floats:
    """Points (N, 3) after a 4x4 `transform`."""
    return xyz @ transform[:3, :3].T + transform[:3, 3]


def upright_boxes(sizes: Floats, rotations: Floats) -> tuple[Floats, Floats]:
    """Sizes and yaws of the upright boxes around boxes turned by `rotations` (N, 3, 3)."""
    # A detector in a camera's frame may have any of a box's axes pointing up.
    forward = np.where(np.abs(rotations[:, 2]).argmax(axis=1) == 0, 1, 0)
    axes = rotations[np.arange(len(sizes)), :, forward]
    yaws = np.arctan2(axes[:, 1], axes[:, 0])
    cos, sin = np.cos(yaws)[:, None], np.sin(yaws)[:, None]
    x, y, z = rotations.transpose(1, 0, 2)
    level = np.stack([cos * x + sin * y, cos * y - sin * x, z], axis=1)
    return (np.abs(level) * sizes[:, None]).sum(axis=2), yaws
