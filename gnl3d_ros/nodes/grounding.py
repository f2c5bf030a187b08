"""The grounding node: a sentence on `query` becomes poses, markers and a goal."""

import itertools
import time
import traceback
from collections.abc import Callable, Sequence
from functools import partial

from rclpy.node import Node
from rclpy.parameter import Parameter
from std_msgs.msg import Header, String

from gnl3d_ros.errors import ModelError
from gnl3d_ros.msg import GroundingResult
from gnl3d_ros.nodes.answers import Answers
from gnl3d_ros.nodes.commands import Commands
from gnl3d_ros.nodes.diagnostics import Diagnostics
from gnl3d_ros.nodes.frames import Frames
from gnl3d_ros.nodes.goal_finder import GoalFinder
from gnl3d_ros.nodes.goal_gate import GoalGate, Request
from gnl3d_ros.nodes.groundwork import Groundwork
from gnl3d_ros.nodes.inputs import Inputs
from gnl3d_ros.nodes.live_map import LiveMap
from gnl3d_ros.nodes.map_services import MapServices
from gnl3d_ros.nodes.map_view import MapView
from gnl3d_ros.nodes.outputs import Outputs
from gnl3d_ros.nodes.parameters import Parameters
from gnl3d_ros.nodes.qos import DISCOVERY_SECONDS
from gnl3d_ros.nodes.room_reader import RoomReader
from gnl3d_ros.nodes.run import every, run
from gnl3d_ros.nodes.settings import GroundingSettings
from gnl3d_ros.nodes.worker import Worker
from gnl3d_ros.srv import Ground

_QUERY_DEPTH = 1000


class GroundingNode(Node):
    """Callbacks only hear messages. One thread answers queries, another encodes rooms."""

    def __init__(self) -> None:
        super().__init__("grounding_node")
        self._params = Parameters(self, GroundingSettings)
        settings = self._params.now
        self._diagnostics = Diagnostics(self)
        self._outputs = Outputs(self, settings.navigate)
        self._query_ids = itertools.count(1)
        self._queries = Worker(self)
        self._closers: list[Callable[[], None]] = [self._queries.close, self._diagnostics.log]
        self._refreshers: list[Callable[[], None]] = [self._diagnostics.log]

        self._live: LiveMap | None = None
        self._answers: Answers | None = None
        self._failure = ""
        try:
            self._start_map(settings)
        except ModelError as error:  # the node stays up, to give this cause to whoever asks
            self._failure = str(error)
            self.get_logger().error(self._failure)

        self._gate = GoalGate(time.monotonic(), settings.navigate)
        query = Commands(self, String, "query", self._on_query, _QUERY_DEPTH)
        self._closers.insert(0, query.close)
        self._queries.serve(Ground, "grounding/ground", self._on_request)
        every(self, DISCOVERY_SECONDS, self._refresh)
        every(self, 1.0, self._publish_diagnostics)

    def destroy_node(self) -> None:
        for close in self._closers:
            close()
        super().destroy_node()

    def _start_map(self, settings: GroundingSettings) -> None:
        # Imported here, where a signal during these seconds already ends the node cleanly.
        import torch

        from gnl3d_ros.grounder import Grounder

        torch.set_num_threads(settings.threads)
        grounder = Grounder(
            settings.model or None, settings.device, settings.exact, settings.threads
        )
        self.get_logger().info(f"The model runs on {grounder.device}")

        refuse = self._diagnostics.refused
        frames = Frames(self, settings.map_frame)
        self._live = live = LiveMap(
            grounder, self._now, refuse, settings.aliases(), lambda: self._params.now.robot_height
        )
        reader = RoomReader(live, frames, self._params)
        services = MapServices(self, live, settings, refuse)
        view = MapView(self, live, settings.map_frame)
        self._closers += [view.close, live.close, services.close]
        goals = GoalFinder(self, frames, refuse)
        groundwork = Groundwork(live, self._params, self._queries)
        self._refreshers += [goals.refresh, Inputs(self, live, reader).refresh, groundwork.refresh]

        self._answers = Answers(live, goals, self._params)
        self.set_parameters(
            [
                Parameter(name, value=value)
                for name, value in self._answers.model_thresholds.items()
                if getattr(settings, name) is None
            ]
        )

    def _refresh(self) -> None:
        # One timer for all, since each wakes the executor and lengthens every one of its waits.
        for refresh in self._refreshers:
            refresh()

    def _on_query(self, message: String) -> None:
        heard = time.monotonic()
        request = self._gate.hear(message.data, heard)
        self._queries.submit(self._publish_answer, message.data, heard, request)

    def _publish_answer(self, text: str, heard: float, request: Request) -> None:
        result = self._answer(text, (), heard)
        self._outputs.publish(result, request)
        self._diagnostics.note(result)

    def _on_request(self, request: Ground.Request) -> Ground.Response:
        return Ground.Response(result=self._answer(request.query, request.rooms, time.monotonic()))

    def _answer(self, text: str, rooms: Sequence[str], heard: float) -> GroundingResult:
        header = Header(stamp=self.get_clock().now().to_msg(), frame_id=self._params.now.map_frame)
        failed = partial(GroundingResult, header=header, status=GroundingResult.ERROR)
        try:
            if self._answers is None:
                result = failed(message=self._failure)
            else:
                result = self._answers.answer(text, rooms, header)
        except Exception as error:  # every query gets a result
            result = failed(message=repr(error))
            self.get_logger().error(traceback.format_exc())
        result.query, result.query_id = text, next(self._query_ids)
        result.seconds = time.monotonic() - heard
        self._diagnostics.answered(result.seconds)
        if result.status == GroundingResult.BAD_QUERY:
            self._diagnostics.refused(result.message)
        return result

    def _publish_diagnostics(self) -> None:
        if self._live is None:
            self._diagnostics.publish("none", 0, 0, self._failure)
        else:
            grounder = self._live.grounder
            pending = len(self._live.pending())
            self._diagnostics.publish(grounder.device, len(grounder.rooms), pending, "")

    def _now(self) -> float:
        return self.get_clock().now().nanoseconds * 1e-9


def main() -> None:
    run(GroundingNode)


if __name__ == "__main__":
    main()
