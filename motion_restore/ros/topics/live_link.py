"""Joining a node to the pages: topics into a `Live`, and its orders out."""

import json
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NoReturn

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from sensor_msgs.msg import CompressedImage
from std_msgs.msg import String

from motion_restore.analysis.events import decode, decode_object, field
from motion_restore.detect.blobs.detector import TRACKING
from motion_restore.formats.messages.cloud import Cloud
from motion_restore.formats.messages.clouds import points_from_cloud
from motion_restore.ros.runtime import health, qos
from motion_restore.ros.runtime.node import StageNode
from motion_restore.ros.runtime.run import run
from motion_restore.view.live import COMMAND, PERSON, SESSION, Live, Notice
from motion_restore.view.status import parse_status

_BODIES = {"skeleton": "patient", "reference/skeleton": "ghost", "partner/skeleton": "partner"}
_PREVIEW = "/preview/compressed"
_ATTEND_S = 0.25
_SURVEY_S = 2.0

_Wanted = dict[str, tuple[type[Any], Callable[[Any], None]]]


class LiveLink:
    """Takes bodies and pictures only while a page shows them, so a closed page costs little.

    With no `cameras`, it shows the previews of all that it finds in the node's namespace.
    """

    def __init__(self, node: StageNode, live: Live, cameras: Sequence[str] = ()) -> None:
        self._node, self._live, self._cameras = node, live, list(cameras)
        self._namespace = node.get_namespace().rstrip("/")
        self._watched: dict[str, Any] = {}
        profiles = {COMMAND: qos.RELIABLE, SESSION: qos.LATCHED, PERSON: qos.LATCHED}
        self._publishers = {t: node.create_publisher(String, t, p) for t, p in profiles.items()}
        live.publish = self._publish
        node.subscribe(String, "coach/status", self._on_status, qos.LATCHED)
        node.subscribe(String, "coach/reply", self._on_reply, qos.RELIABLE)
        node.subscribe(String, "recorder/status", self._on_recorder, qos.LATCHED)
        node.subscribe(String, "events", self._on_event, qos.EVENTS)
        node.every(_ATTEND_S, self._attend)
        node.every(_SURVEY_S, self._survey)
        self._survey()

    def _publish(self, topic: str, message: dict[str, Any]) -> None:
        self._publishers[topic].publish(String(data=json.dumps(message)))

    def _survey(self) -> None:
        topics = [name for name, _ in self._node.get_topic_names_and_types()]
        previews = [n for n in topics if n.endswith(_PREVIEW) and self._node.count_publishers(n)]
        homes = [name.removesuffix(_PREVIEW).rpartition("/") for name in sorted(previews)]
        found = [camera for namespace, _, camera in homes if namespace == self._namespace]
        self._live.cameras = self._cameras or found
        self._live.has_partner = bool(self._node.count_publishers("partner/skeleton"))

    def _attend(self) -> None:
        wanted = self._wanted()
        for topic in self._watched.keys() - wanted.keys():
            self._node.destroy_subscription(self._watched.pop(topic))
        for topic in wanted.keys() - self._watched.keys():
            kind, callback = wanted[topic]
            profile = qos.STREAM if topic == health.TOPIC else qos.NEWEST
            self._watched[topic] = self._node.subscribe(kind, topic, callback, profile)

    def _wanted(self) -> _Wanted:
        wanted: _Wanted = {}
        if self._live.watchers["screen"] or self._live.watchers["room"]:
            wanted[health.TOPIC] = DiagnosticArray, self._on_diagnostics
            for topic, who in _BODIES.items():
                wanted[topic] = Cloud, partial(self._on_body, who)
        for camera in self._live.cameras if self._live.wants_previews else ():
            wanted[camera + _PREVIEW] = CompressedImage, partial(self._on_preview, camera)
        return wanted

    def _on_status(self, message: String) -> None:
        self._live.status = parse_status(message.data)

    def _on_reply(self, message: String) -> None:
        self._live.hear_reply(decode_object(message.data))

    def _on_recorder(self, message: String) -> None:
        self._live.folder = field(decode_object(message.data), "folder", str)

    def _on_event(self, message: String) -> None:
        self._live.hear_event(decode(message.data))

    def _on_body(self, who: str, message: Cloud) -> None:
        self._live.hear_body(who, points_from_cloud(message))

    def _on_preview(self, camera: str, message: CompressedImage) -> None:
        self._live.hear_preview(camera, bytes(message.data))

    def _on_diagnostics(self, message: DiagnosticArray) -> None:
        own = (self._namespace, *(f"{self._namespace}/{name}" for name in self._live.cameras))
        for status in message.status:
            if status.hardware_id.rstrip("/") in own:
                failed = status.level == DiagnosticStatus.ERROR
                learning = status.name.endswith("/blob_detector") and TRACKING not in status.message
                text = status.message if learning or status.level != DiagnosticStatus.OK else ""
                self._live.hear_notice(status.name, Notice(text, failed, learning and not failed))


def run_link(live: Live, namespace: str) -> NoReturn:
    """Be the `viewer` node of a graph in this namespace, until a signal says to stop."""

    def make() -> StageNode:
        node = StageNode("viewer", namespace=namespace)
        LiveLink(node, live)
        return node

    run(make, unique=False)  # the records are served whatever else runs
