"""The answer to a query."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from gnl3d_ros.scene.room import Room


@dataclass(frozen=True)
class Target:
    """One object, in the caller's frame: metres, z up, `size` along the axes turned by `yaw`."""

    room: str
    instance_id: int
    label: str
    score: float
    center: tuple[float, float, float]
    size: tuple[float, float, float]
    yaw: float

    @classmethod
    def of(cls, room: Room, index: int, score: float) -> "Target":
        """The object in row `index` of `room`."""
        return cls(
            room=room.name,
            instance_id=int(room.ids[index]),
            label=room.labels[index],
            score=score,
            center=tuple(room.centers[index].tolist()),
            size=tuple(room.sizes[index].tolist()),
            yaw=float(room.yaws[index]),
        )


@dataclass(frozen=True)
class Result:
    """What a query found."""

    targets: list[Target]
    """What matches, best first; empty means not found."""
    candidates: list[Target]
    """The few best objects whether they match or not, best first."""
    room_scores: dict[str, float]
    """For each room searched, the probability that it holds a match."""
    rooms: Mapping[str, Room] = field(repr=False, compare=False)
    """The whole map as the query saw it, whatever has changed since."""
