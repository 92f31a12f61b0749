"""The `recorder` node: saves each exercise as it runs, and writes the reports at the end."""

from pathlib import Path

import msgspec
from std_msgs.msg import String

from motion_restore.analysis.events import decode, encode, person_from
from motion_restore.body.person import PersonSettings
from motion_restore.errors import ChoiceError, InputError
from motion_restore.formats.messages.cloud import Cloud
from motion_restore.formats.messages.clouds import points_from_cloud
from motion_restore.records.capture import capture_facts
from motion_restore.records.session import is_session
from motion_restore.records.session_keeper import Destination, SessionKeeper
from motion_restore.ros.runtime import qos
from motion_restore.ros.runtime.node import StageNode
from motion_restore.ros.runtime.run import run
from motion_restore.view.words import LANGUAGES

_SAVE_PERIOD_S = 0.4


class RecorderNode(StageNode):
    """From `skeleton` and `events` to sessions' folders. It never sees an image.

    `recorder/session` may name the folder, and `recorder/status` says which is in use.
    """

    def __init__(self) -> None:
        super().__init__("recorder")
        self._first = Destination(
            self.parameter("folder", "", "A new folder, ROOT/PERSON/DATE, for the first session."),
            self.parameter("person", "", "Whose session it is, for the trend."),
            self.parameter("notes", "", "A note to print in the report."),
        )
        self._person = self.settings(PersonSettings)
        self._cameras = self.list_parameter("cameras", "", "The cameras in use, for the report.")
        self._mirrored = self.parameter("mirrored", False, "Whether their images were mirrored.")
        self._moved = False
        self._language = self.parameter("language", "en", "The reports' language: en or ko.")
        if self._language not in LANGUAGES:
            raise ChoiceError("language", self._language, LANGUAGES)
        folder, self._kept = self._first.folder, self.recall()
        if not folder or (self._kept is None and any(Path(folder).glob("*"))):
            raise InputError(f"The recorder's folder is {folder!r}. Name a new or empty one.")
        self._keeper = SessionKeeper(self._first, self._kept)
        self._status = self.create_publisher(String, "recorder/status", qos.LATCHED)
        self._told = ""
        self.subscribe(Cloud, "skeleton", self._on_skeleton)
        self.subscribe(String, "events", self._on_event, qos.EVENTS)
        self.subscribe(String, "recorder/session", self._on_session, qos.LATCHED)
        self.every(_SAVE_PERIOD_S, self._save)
        self._save()

    def take_leave(self) -> bool:
        """Wait for the coach's last events: the launch file stops every node at once."""
        return self.is_up("coach")

    def close(self) -> None:
        """Write a report in each session whose folder nobody else has named."""
        self._save()
        for folder in filter(is_session, map(Path, self._keeper.own)):
            # Imported here so that a run which writes no report never loads its code.
            from motion_restore.records.session_results import finish_session

            try:
                report = finish_session(folder, self._language)
            except (OSError, InputError) as error:
                later = f"Run 'motion-restore analyze' on {folder} later."
                self.health.error(str(folder), f"Cannot write the report: {error} {later}")
            else:
                if folder != Path(self._first.folder):  # the launcher points to that one
                    self.get_logger().info(f"The report is {report}")

    def _on_skeleton(self, message: Cloud) -> None:
        self._keeper.add_frame(points_from_cloud(message))

    def _on_event(self, message: String) -> None:
        event = decode(message.data)
        if event["type"] == "new_person":
            self._person = person_from(event)
        self._moved |= event["type"] == "camera_moved"
        self._keeper.add_event(event)

    def _on_session(self, message: String) -> None:
        try:
            destination = msgspec.json.decode(message.data, type=Destination)
        except msgspec.DecodeError as error:
            raise InputError(f"{error}. Give JSON with folder, person and notes.") from error
        # With --network, anyone may publish this.
        root = Path(self._first.folder).resolve().parent.parent
        if destination.folder and root not in Path(destination.folder).resolve().parents:
            raise InputError(f"{destination.folder} is outside the sessions' folder, {root}.")
        self._keeper.direct(destination)
        self._save()

    def _facts(self) -> dict[str, object]:
        capture = capture_facts(
            len(self._cameras), self._person.height_m, mirrored=self._mirrored, moved=self._moved
        )
        return {"capture": capture if self._cameras else {}, "absent": self._person.absent_parts}

    def _save(self) -> None:
        if (state := self._keeper.state()) != self._kept:
            self.remember(state)
            self._kept = state
        folder = self._keeper.destination.folder
        if folder != self._told:
            self._told = folder
            self._status.publish(String(data=encode({"folder": folder})))
        try:
            self._keeper.save(self._facts())
        except (OSError, InputError) as error:
            fix = "Free some space, and saving goes on."
            self.health.error("disk", f"Cannot save the session in {folder}: {error}. {fix}")
        else:
            self.health.clear("disk", "Saving the session again.")


def main() -> None:
    """Run the node."""
    run(RecorderNode)


if __name__ == "__main__":
    main()
