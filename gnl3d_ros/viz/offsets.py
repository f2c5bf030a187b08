"""Where AsphaltNet's objects point after each fusion block, as in its paper's figure 4."""

from pathlib import Path

import numpy as np
import torch
from matplotlib.figure import Figure

from gnl3d_ros.errors import ModelError
from gnl3d_ros.models.cache import RoomIndex, encode_room
from gnl3d_ros.models.folder import Model
from gnl3d_ros.scene.footprints import extents
from gnl3d_ros.scene.geometry import Floats, turn
from gnl3d_ros.scene.room import Room
from gnl3d_ros.viz.rooms import draw_room

_INCHES, _BLUR = 4.0, 0.25  # of a panel; metres


@torch.inference_mode()
def pointed_at(model: Model, room: Room, text: str) -> Floats:
    """(blocks, N, 3): where each object puts the target, in the room's frame."""
    if model.config.listener.name != "asphaltnet":
        raise ModelError("only an AsphaltNet model keeps its offsets; GNL3D has them in training")
    index = RoomIndex(model, {room.name: encode_room(model, room)})
    query = model.listener.hear(model.text([text]), index.inventory.labels)
    offsets = torch.cat(model.listener(query, None, index.stack(index.whole([0]))).offsets)
    return room.centers + turn(offsets.cpu().numpy(), room.heading)


def draw_offsets(model: Model, room: Room, text: str, path: Path) -> None:
    """Write a panel for each block, with the density of those points over the room."""
    blocks, (lows, highs) = pointed_at(model, room, text), extents([room])
    low, high = lows[0] - 0.3, highs[0] + 0.3
    grid = np.stack(np.meshgrid(*np.linspace(low, high, 120).T), axis=2)
    figure = Figure(figsize=(_INCHES * len(blocks), _INCHES + 0.6), layout="constrained")
    figure.suptitle(f"“{text.strip()}”", parse_math=False, wrap=True)
    for number, points in enumerate(blocks[..., :2], start=1):
        axes = figure.add_subplot(1, len(blocks), number, title=f"block {number}", aspect=1)
        draw_room(axes, room, 72 * _INCHES / (high - low).max())
        squares = ((grid[:, :, None] - points) ** 2).sum(axis=3)
        density = np.exp(-squares / (2 * _BLUR**2)).mean(axis=2)
        axes.imshow(
            density, "autumn_r", alpha=0.8 * density**0.5, vmin=0, origin="lower", zorder=3,
            extent=(low[0], high[0], low[1], high[1]),
        )  # fmt: skip
        axes.scatter(points[:, 0], points[:, 1], s=5, color="black", zorder=4)
        axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), xticks=[], yticks=[])
    figure.savefig(path, dpi=110)
