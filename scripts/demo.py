"""Start the real nodes on the demo house, ask over DDS, check the answers and draw one."""

import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gnl3d_ros import Result, load_map
from gnl3d_ros.assets import DEMO_HOUSE
from gnl3d_ros.msg import GroundingResult
from gnl3d_ros.nodes import messages
from gnl3d_ros.nodes.harness import NodeProcess, Probe
from gnl3d_ros.scene.geometry import turn
from gnl3d_ros.viz.picture import draw_answer

CONTACT = 0.15  # metres between a thing's bottom and the top of what it stands on


@dataclass(frozen=True)
class Question:
    """A sentence, and its meaning for the check. The node gets only the sentence."""

    text: str
    label: str
    on: str | None = None
    room: str | None = None

    def right_answer(self, house):
        """The rooms and ids of the matching objects, from labels and boxes."""
        return {
            (room.name, int(room.ids[row]))
            for room in house
            if self.room in (None, room.name)
            for row, label in enumerate(room.labels)
            if label == self.label and (self.on is None or self.on in labels_under(room, row))
        }


QUESTIONS = (
    Question("the lamp on the desk in the bedroom", "lamp", on="desk", room="bedroom"),
    Question("find the monitor that is on a desk", "monitor", on="desk"),
    Question("the piano", "piano"),
)
PICTURED = QUESTIONS[1]


def labels_under(room, row):
    """The labels of the objects on which the object in `row` stands."""
    offsets = np.abs(turn(room.centers[row] - room.centers, -room.yaws))
    gaps = room.centers[row, 2] - room.centers[:, 2] - (room.sizes[row, 2] + room.sizes[:, 2]) / 2
    under = (offsets[:, :2] <= room.sizes[:, :2] / 2).all(axis=1) & (np.abs(gaps) <= CONTACT)
    return {room.labels[other] for other in np.flatnonzero(under)}


def result_from(reply, house):
    return Result(
        targets=[messages.target_from(target) for target in reply.targets],
        candidates=[messages.target_from(target) for target in reply.candidates],
        room_scores={each.room: each.score for each in reply.room_scores},
        rooms={room.name: room for room in house},
    )


def report(question, reply, house):
    """Print an answer, and return whether it is the right one."""
    status = messages.STATUS_NAMES[reply.status]
    print(f'\n"{question.text}"\n  {status} in {1000 * reply.seconds:.0f} ms: {reply.message}')
    for target in result_from(reply, house).targets:
        place = "({:.2f}, {:.2f}, {:.2f})".format(*target.center)
        name = f"{target.room}: {target.label} {target.instance_id}"
        print(f"  {name}, score {target.score:.2f}, at {place}")
    if reply.has_goal:
        goal = reply.goal.pose.position
        print(f"  goal: stand at ({goal.x:.2f}, {goal.y:.2f})")
    expected = question.right_answer(house)
    got = {(target.room, target.instance_id) for target in reply.targets}
    right = got == expected and (bool(got) or reply.status == GroundingResult.NOT_FOUND)
    print(
        "  right, by the house's labels and boxes"
        if right
        else f"  WRONG: {sorted(expected)} is right"
    )
    return right


def main(picture):
    house = load_map(DEMO_HOUSE)
    print(f"Starting the nodes on the demo house: {', '.join(room.name for room in house)}")
    with (
        NodeProcess("grounding"),
        NodeProcess("map_publisher", map=str(DEMO_HOUSE)),
        Probe() as probe,
    ):
        probe.wait_for_rooms([room.name for room in house])
        replies = {question: probe.query(question.text) for question in QUESTIONS}
    verdicts = [report(question, reply, house) for question, reply in replies.items()]
    draw_answer(result_from(replies[PICTURED], house), PICTURED.text, picture)
    print(f"\nPicture: {picture}")
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
