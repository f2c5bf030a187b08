"""Every parameter of the nodes, with its default, its description and its checks."""

import dataclasses
from functools import cached_property
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, model_validator

from gnl3d_ros.io.options import MapOptions
from gnl3d_ros.scene.goals import GoalSettings

_GOAL = GoalSettings()
_Frame = Annotated[str, Field(pattern=r"^[^/\s]\S*$")]


def _fixed(default: Any, description: str, **checks: Any) -> Any:
    """A parameter that is read once, at the start."""
    return Field(default, description=description, frozen=True, **checks)


def _live(default: Any, description: str, **checks: Any) -> Any:
    """A parameter that may change while the node runs."""
    return Field(default, description=description, **checks)


class MapSettings(BaseModel):
    """How clouds and files become rooms, in either node."""

    model_config = ConfigDict(strict=True, allow_inf_nan=False)

    map_frame: _Frame = _fixed("map", "The frame of the map and of every answer.")
    instance_field: str = _fixed("", "The field of instance ids; empty finds the usual spellings.")
    label_field: str = _fixed("", "The field of class ids; empty finds the usual spellings.")
    color_field: str = _fixed("", "The field of packed colour; empty finds the usual spellings.")
    class_names: list[str] = _fixed([], "The names of class ids, counted from 0.")
    label_file: str = _fixed("", "A file with the names of class ids.")
    ignore_instances: list[int] = _fixed([], "Instance ids that mark points of no object.")
    cluster_distance: float = _fixed(
        0.0, "Above 0, a cloud without instances is split at gaps of so many metres.", ge=0
    )
    room_polygons: str = _fixed("", "A YAML file of outlines that split a building into rooms.")

    def map_options(self) -> MapOptions:
        """Reads the files that the parameters name. Raises `RoomError` if one is bad."""
        return MapOptions(**{name: getattr(self, name) for name in MapSettings.model_fields})


class PublisherSettings(MapSettings):
    """The map publisher's parameters."""

    map: str = _fixed("", "The file or folder to publish.")


class GroundingSettings(MapSettings):
    """The grounding node's parameters."""

    model: str = _fixed("", "A model folder; empty is the shipped model.")
    device: str = _fixed("auto", "auto, cpu, cuda or cuda:N.")
    exact: bool = _fixed(False, "Plain fp32 with no shortcuts.")
    threads: int = _fixed(1, "Threads for a query over many rooms, and for encoding.", ge=1)
    room_threshold: float | None = _live(
        None, "The score from which a room holds a match; the model's own if unset.", ge=0, le=1
    )
    object_threshold: float | None = _live(
        None, "The score from which an object matches; the model's own if unset.", ge=0, le=1
    )
    room_aliases: list[Annotated[str, Field(pattern=r"\S.*=.*\S")]] = _fixed(
        [], "Other names by which a sentence may name a room, each as ALIAS=ROOM."
    )

    base_frame: _Frame = _fixed("base_link", "The robot's frame, for its position.")
    transform_timeout: float = _live(
        1.0, "Seconds that a cloud waits for its transform.", ge=0, le=10
    )
    save_folder: str = _fixed("", "Where the map is saved, and restored from at the start.")
    save_period: float = _fixed(0.0, "Seconds between saves of a changed map; 0 is never.", ge=0)

    navigate: bool = _fixed(False, "Also publish goals on goal_pose, where Nav2 acts on them.")
    standoff: float = _live(_GOAL.standoff, "Metres from the robot's centre to the target's box.")
    standoff_slack: float = _live(
        _GOAL.standoff_slack, "Metres nearer or farther, when no place at standoff is free."
    )
    robot_radius: float = _live(_GOAL.robot_radius, "Metres kept free around a goal.")
    robot_height: float = _live(_GOAL.robot_height, "Metres above the floor kept free at a goal.")
    score_margin: float = _live(
        _GOAL.score_margin, "Targets within this of the best score are equally good."
    )
    refuse_ambiguous: bool = _live(
        _GOAL.refuse_ambiguous, "Give no goal when several targets are equally good."
    )
    floor_tolerance: float = _live(
        _GOAL.floor_tolerance, "Metres of height from which a room is on another floor."
    )

    @model_validator(mode="after")
    def _consistent(self) -> "GroundingSettings":
        _ = self.goal_settings  # which checks itself
        if self.save_period and not self.save_folder:
            raise ValueError("save_period needs a save_folder")
        return self

    @cached_property
    def goal_settings(self) -> GoalSettings:
        names = (field.name for field in dataclasses.fields(GoalSettings))
        return GoalSettings(**{name: getattr(self, name) for name in names})

    def aliases(self) -> dict[str, list[str]]:
        """Each room's other names."""
        by_room: dict[str, list[str]] = {}
        for pair in self.room_aliases:
            alias, _, room = pair.partition("=")
            by_room.setdefault(room.strip(), []).append(alias.strip())
        return by_room
