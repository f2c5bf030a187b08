"""A goal for an answer, given where the robot is and the latest occupancy grid."""

from collections.abc import Callable

from nav_msgs.msg import OccupancyGrid
from rclpy.node import Node
from std_msgs.msg import Header

from gnl3d_ros.nodes import messages
from gnl3d_ros.nodes.frames import Frames
from gnl3d_ros.nodes.qos import Listener
from gnl3d_ros.nodes.settings import GroundingSettings
from gnl3d_ros.scene.goals import Goal, choose_goal
from gnl3d_ros.scene.result import Result


class GoalFinder:
    """Listens to the grid on `map`. Call `refresh` regularly."""

    def __init__(self, node: Node, frames: Frames, refuse: Callable[[str], None]) -> None:
        self._frames, self._refuse = frames, refuse
        self._grid: OccupancyGrid | None = None
        self._bad_grid = ""
        self.refresh = Listener(node, OccupancyGrid, "map", self._on_grid, depth=1).refresh

    def find(self, result: Result, settings: GroundingSettings) -> Goal:
        """The goal, or why there is none. A grid that cannot be used is never ignored."""
        grid, message = None, self._grid
        if message is not None:
            try:
                transform = self._frames.to_map(Header(frame_id=message.header.frame_id))
            except LookupError as error:
                return Goal(reason=f"the occupancy grid cannot be used: {error}")
            grid = messages.grid_from(message, transform)
        elif self._bad_grid:
            return Goal(reason=self._bad_grid)
        robot = self._frames.position(settings.base_frame)
        return choose_goal(result, settings.goal_settings, robot, grid)

    def _on_grid(self, message: OccupancyGrid) -> None:
        try:
            messages.grid_from(message, None)
        except ValueError as error:
            self._bad_grid = f"the occupancy grid cannot be used: {error}"
            self._refuse(self._bad_grid)
        else:
            self._grid = message
