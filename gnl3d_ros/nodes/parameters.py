"""A settings class as a node's ROS parameters."""

from array import array
from collections.abc import Mapping
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ValidationError
from rcl_interfaces.msg import ParameterDescriptor, SetParametersResult
from rclpy.node import Node
from rclpy.parameter import Parameter

Settings = TypeVar("Settings", bound=BaseModel)


class Parameters(Generic[Settings]):
    """Declares each field, and keeps `now` valid. Raises `ValueError` on a bad starting value."""

    def __init__(self, node: Node, kind: type[Settings]) -> None:
        self._kind = kind
        declared = [
            # The settings class checks types, so that 1 will do where 1.0 is meant.
            node.declare_parameter(
                name,
                field.default,
                ParameterDescriptor(
                    description=field.description, read_only=bool(field.frozen), dynamic_typing=True
                ),
            )
            for name, field in kind.model_fields.items()
        ]
        self.now: Settings = self._checked(_values(declared))
        """The present values. A change replaces the object, so any thread may read it."""
        node.add_on_set_parameters_callback(self._on_set)

    def _on_set(self, changes: list[Parameter]) -> SetParametersResult:
        try:
            self.now = self._checked(self.now.model_dump() | _values(changes))
        except ValueError as error:
            return SetParametersResult(successful=False, reason=str(error))
        return SetParametersResult(successful=True)

    def _checked(self, values: Mapping[str, Any]) -> Settings:
        try:
            return self._kind.model_validate(values)
        except ValidationError as error:
            first = error.errors()[0]
            name = (
                f"parameter {first['loc'][0]}={first['input']!r}" if first["loc"] else "parameters"
            )
            raise ValueError(f"bad {name}: {first['msg'].removeprefix('Value error, ')}") from None


def _values(parameters: list[Parameter]) -> dict[str, Any]:
    return {
        each.name: list(each.value) if isinstance(each.value, array) else each.value
        for each in parameters
    }
