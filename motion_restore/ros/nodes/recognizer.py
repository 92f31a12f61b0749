"""The `recognizer` node: names the movements of a library as they are made."""

from pathlib import Path

from std_msgs.msg import String

from motion_restore.analysis.events import encode, event, rounded
from motion_restore.errors import InputError
from motion_restore.formats.library import open_library
from motion_restore.formats.messages.cloud import Cloud
from motion_restore.formats.messages.clouds import points_from_cloud
from motion_restore.library.recognizer import Recognition, Recognizer, RecognizerSettings
from motion_restore.ros.runtime import qos
from motion_restore.ros.runtime.node import StageNode
from motion_restore.ros.runtime.run import run


class RecognizerNode(StageNode):
    """From `skeleton` to `recognised` on `events`."""

    def __init__(self) -> None:
        super().__init__("recognizer")
        path = self.parameter("library", "", "The library's file, which is read once.")
        if not path:
            raise InputError("The recognizer has no library. Set its parameter library to a file.")
        with open_library(Path(path)) as library:
            self._recognizer = Recognizer(library.index(), self.settings(RecognizerSettings))
        self._publisher = self.create_publisher(String, "events", qos.EVENTS)
        self.subscribe(Cloud, "skeleton", self._on_skeleton)

    def _on_skeleton(self, message: Cloud) -> None:
        points = points_from_cloud(message)
        for found in self._recognizer.step(points):
            self._announce(found, points.time_s)

    def _announce(self, found: Recognition, time_s: float) -> None:
        fields = {"label": found.label, "start_s": found.start_s, "end_s": found.end_s}
        recognised = event("recognised", time_s, **fields, score=rounded(found.score))
        self._publisher.publish(String(data=encode(recognised)))


def main() -> None:
    """Run the node."""
    run(RecognizerNode)


if __name__ == "__main__":
    main()
