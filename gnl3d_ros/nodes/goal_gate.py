"""Which hearings of a text may send a goal. `ros2 topic pub` repeats until it is stopped."""

from collections import OrderedDict
from dataclasses import dataclass

QUIET_SECONDS = 5.0


@dataclass
class Request:
    """A text and all its repeats. It sends at most one goal."""

    last_heard: float
    refusal: str = ""
    """Why it may send no goal; empty while it may."""

    def spend(self) -> None:
        """Note that its goal was sent."""
        self.refusal = (
            f"this text has sent its goal and has not been absent for {QUIET_SECONDS:g} s"
        )


class GoalGate:
    """Groups the hearings of each text into requests. Times are in seconds of a steady clock."""

    def __init__(self, started: float, navigate: bool) -> None:
        # A publisher left running from before a restart must not move the robot again.
        self._opens = started + QUIET_SECONDS if navigate else started
        self._requests: OrderedDict[str, Request] = OrderedDict()

    def hear(self, text: str, now: float) -> Request:
        """The request that this hearing belongs to."""
        requests = self._requests
        while requests and now - next(iter(requests.values())).last_heard >= QUIET_SECONDS:
            requests.popitem(last=False)
        request = requests[text] = requests.pop(text, Request(now))
        request.last_heard = now
        if now < self._opens:
            request.refusal = f"this text was heard in the first {QUIET_SECONDS:g} s after start"
        return request
