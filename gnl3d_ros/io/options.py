"""How clouds and files become rooms."""

import math
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from gnl3d_ros.errors import RoomError
from gnl3d_ros.io.names import names_from, read_names
from gnl3d_ros.io.polygons import Outline, read_outlines
from gnl3d_ros.io.text import MapWarning


@dataclass(frozen=True)
class MapOptions:
    """Options for files, bags and topics alike. Their files are read and checked when built."""

    instance_field: str = ""
    """The field of instance ids; empty finds the usual spellings."""
    label_field: str = ""
    """The field of class ids; empty finds the usual spellings."""
    color_field: str = ""
    """The field of packed colour; empty finds `rgb`, `rgba` or separate channels."""
    class_names: Sequence[str] | Mapping[int, str] = ()
    """Names of class ids, counted from 0 or by id. They override those of `label_file`."""
    label_file: Path | str | None = None
    """A file with the names of class ids."""
    ignore_instances: Sequence[int] = ()
    """Instance ids that mark points of no object."""
    cluster_distance: float = 0.0
    """Above 0, a cloud without instances is split where a class has a gap of so many metres."""
    room_polygons: Path | str | None = None
    """A YAML file with the outlines that split a building into rooms."""
    map_frame: str = "map"
    """The frame into which a bag's messages are brought."""
    bag_namespace: str = ""
    """Whose rooms to read from a bag that holds several robots'."""

    classes: Mapping[int, str] = field(init=False, repr=False, compare=False)
    outlines: tuple[Outline, ...] = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        if not (self.cluster_distance == 0 or 0.001 <= self.cluster_distance < math.inf):
            raise RoomError(
                f"cluster_distance must be 0 or at least 0.001 metres, not {self.cluster_distance}"
            )
        if isinstance(given := self.class_names, str):
            raise RoomError("class_names must be a list of names, not one text")
        classes = read_names(Path(self.label_file).expanduser()) if self.label_file else {}
        if self.label_file and not any(classes.values()):
            raise RoomError(f"{self.label_file}: the file holds no names")
        classes |= names_from(dict(given) if isinstance(given, Mapping) else list(given))
        polygons = self.room_polygons
        outlines = read_outlines(Path(polygons).expanduser()) if polygons else ()
        object.__setattr__(self, "classes", classes)
        object.__setattr__(self, "outlines", outlines)

    def name_classes(
        self, class_ids: Iterable[int], fallback: Mapping[int, str] | None = None
    ) -> list[str]:
        """Each class id's name. One that has none gets empty text, and a warning."""
        known = {**(fallback or {}), **self.classes}
        ids = list(class_ids)
        if nameless := sorted({own for own in ids if own >= 0 and own not in known}):
            # Without ids where none has a name, so that the warning shows once for a whole map.
            which = f"class ids {', '.join(map(str, nameless[:10]))}" if known else "the class ids"
            warnings.warn(
                f"{which} have no names, so the model cannot read them: "
                "name them with the label_file option (--label-file)",
                MapWarning,
                stacklevel=1,
            )
        return [known.get(own, "") for own in ids]

    def name_labels(self, labels: Sequence[str]) -> list[str]:
        """`labels`, with names in place of those that are class ids written as text."""
        ids = {label: int(label) for label in labels if label.isdecimal()}
        names = dict(zip(ids, self.name_classes(ids.values()), strict=True))
        return [names.get(label) or label for label in labels]


DEFAULT_OPTIONS = MapOptions()
