"""Find the objects that a sentence describes in a map of rooms."""

import importlib
import pkgutil
from typing import TYPE_CHECKING, Any

# rosidl generates gnl3d_ros.msg and gnl3d_ros.srv in another folder of the same name.
__path__ = pkgutil.extend_path(__path__, __name__)

if TYPE_CHECKING:
    from gnl3d_ros.grounder import Grounder
    from gnl3d_ros.io.maps import load_map
    from gnl3d_ros.scene.result import Result, Target
    from gnl3d_ros.scene.room import Room

__all__ = ["Grounder", "Result", "Room", "Target", "load_map"]

# Exported lazily: `ros2 topic echo` imports this package for its messages and must not load torch.
_MODULES = {
    "Grounder": "grounder",
    "Result": "scene.result",
    "Room": "scene.room",
    "Target": "scene.result",
    "load_map": "io.maps",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)
