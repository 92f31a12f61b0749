"""The `partner` node: a virtual partner who answers the user's greetings."""

from pathlib import Path

from sensor_msgs.msg import PointCloud2
from std_msgs.msg import String

from motion_restore.analysis.events import Event, decode, encode, field
from motion_restore.errors import InputError
from motion_restore.formats.examples import read_examples
from motion_restore.formats.messages.cloud import Cloud
from motion_restore.formats.messages.clouds import points_from_cloud
from motion_restore.partner.partner import Partner, mapping_from
from motion_restore.partner.settings import PartnerSettings
from motion_restore.ros.runtime import qos
from motion_restore.ros.runtime.node import StageNode
from motion_restore.ros.runtime.run import run
from motion_restore.ros.topics.body_publisher import BodyPublisher
from motion_restore.ros.topics.messages import points_bytes


class PartnerNode(StageNode):
    """From `skeleton` to a body under `partner/`, and to `contact` and `greeting` on `events`.

    It holds up a hand for as long as an exercise that counts contacts is under way.
    """

    def __init__(self) -> None:
        super().__init__("partner")
        folder = self.parameter("examples", "", "A folder of two-person examples, read once.")
        joint_map = self.parameter("joint_map", "", "A joint map for the examples.")
        settings = self.settings(PartnerSettings)
        if settings.window == "centred":
            raise InputError("A centred window needs later frames. Live, use past or current.")
        own = read_examples(Path(folder), Path(joint_map) if joint_map else None) if folder else []
        self._partner = Partner(mapping_from(own, settings))
        self._partner.offer(self.recall())
        self._body = BodyPublisher(self, "partner/")
        self._cleaned = self.create_publisher(PointCloud2, "partner/user", qos.RELIABLE)
        self._events = self.create_publisher(String, "events", qos.EVENTS)
        self.subscribe(Cloud, "skeleton", self._on_skeleton)
        self.subscribe(String, "events", self._on_event, qos.EVENTS)

    def close(self) -> None:
        """Announce a greeting that was under way."""
        self._announce(self._partner.flush())

    def _on_skeleton(self, message: Cloud) -> None:
        answer = self._partner.step(points_from_cloud(message))
        self._body.publish(answer.partner)
        self._announce(answer.events)
        if self._cleaned.get_subscription_count():
            self._cleaned.publish(points_bytes(answer.user, self.world_frame))

    def _on_event(self, message: String) -> None:
        event = decode(message.data)
        if event["type"] not in ("started", "stopped"):
            return
        exercise = field(event, "definition", dict) if "definition" in event else {}
        side = field(exercise, "side", str) if exercise.get("counts") == "contacts" else None
        self._partner.offer(side)
        self.remember(side)

    def _announce(self, events: list[Event]) -> None:
        for event in events:
            self._events.publish(String(data=encode(event)))


def main() -> None:
    """Run the node."""
    run(PartnerNode)


if __name__ == "__main__":
    main()
