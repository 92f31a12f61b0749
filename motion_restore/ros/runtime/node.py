"""What every node shares: described parameters, guarded input, diagnostics and kept state."""

import json
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import fields
from functools import partial
from inspect import Signature
from pathlib import Path
from typing import Any, TypeVar

from rcl_interfaces.msg import ParameterDescriptor
from rclpy.clock import Clock
from rclpy.clock_type import ClockType
from rclpy.node import Node
from rclpy.qos import QoSProfile
from sensor_msgs.msg import PointCloud2

from motion_restore.errors import InputError
from motion_restore.formats.messages.cloud import Cloud
from motion_restore.ros.graph.names import frame_prefix
from motion_restore.ros.runtime import qos
from motion_restore.ros.runtime.health import Health, ready_nodes
from motion_restore.ros.runtime.pace import Pace
from motion_restore.ros.topics.serialised import CloudReader
from motion_restore.settings import Settings

ValueT = TypeVar("ValueT", bool, int, float, str)
SettingsT = TypeVar("SettingsT", bound=Settings)

_HEALTH_PERIOD_S = 1.0
_FAULT_MEMORY_S = 5.0
_THREAD_POLL_S = 0.5
_THREAD_PATIENCE_S = 3.0


class StageNode(Node):
    """Base of this package's nodes. `runtime.run.run` gives one a process.

    Raise `InputError` in a constructor or a timer to stop the whole run with that message. Set
    `finished` to end it normally. `companions` are other nodes that share its process. One that
    is not `ready` when made holds up playback, until it calls `health.announce`.
    `pace` is None unless the run's recording waits for its nodes.
    """

    def __init__(self, name: str, **options: Any) -> None:
        super().__init__(name, **options)
        self.finished, self.ready = False, True
        self.companions: Sequence[StageNode] = ()
        self.closing = threading.Event()
        self.health = Health(self)
        self.frame_prefix = frame_prefix(self.get_namespace())
        self.world_frame = f"{self.frame_prefix}world"
        self.state_folder = self.parameter(
            "state_folder", "", "Where to keep what must outlive a restart. Empty keeps nothing."
        )
        peers = self.list_parameter("paced_with", "", "The nodes that a recording waits for.")
        self.pace = Pace(self, peers) if peers else None
        self.awaited = set(
            self.list_parameter("wait_for", "", "Nodes that must be ready before playback begins.")
        )
        self._steady_clock = Clock(clock_type=ClockType.STEADY_TIME)
        self._threads: list[threading.Thread] = []
        self._received: dict[str, int] = {}
        self._faulted_s: dict[str, float] = {}
        self._checked_s = time.monotonic()
        self.every(_HEALTH_PERIOD_S, self._check_health)

    def parameter(self, name: str, default: ValueT, description: str, valid: str = "") -> ValueT:
        """Declare a read-only parameter and return its value."""
        return self._as_type(name, self._declare(name, default, description, valid), default)

    def list_parameter(self, name: str, example: ValueT, description: str) -> list[ValueT]:
        """Declare a read-only list of values of the example's type. By default it is empty."""
        values = self._declare(name, None, description, "")
        values = [values] if isinstance(values, str | float | int) else values or []
        return [self._as_type(name, value, example) for value in values]

    def settings(self, kind: type[SettingsT]) -> SettingsT:
        """Declare each field of a stage's settings as a parameter, and return them checked."""
        values = {}
        for item in fields(kind):
            default: Any = item.default
            within, choices = item.metadata["within"], item.metadata["choices"]
            valid = f"{within[0]} to {within[1]}" if within else ", ".join(choices or ())
            values[item.name] = self.parameter(
                item.name, default, item.metadata["description"], valid
            )
        return kind(**values)

    def subscribe(
        self,
        kind: type[Any],
        topic: str,
        callback: Callable[[Any], None],
        profile: QoSProfile = qos.STREAM,
    ) -> Any:
        """Subscribe with a guarded callback. The kind `Cloud` is a quick `PointCloud2`."""
        profile = qos.RELIABLE if self.pace and profile is qos.STREAM else profile
        if kind is not Cloud:
            return self.create_subscription(kind, topic, self.guard(topic, callback), profile)
        reader = CloudReader()
        guarded = self.guard(topic, lambda raw: callback(reader.read(raw)))
        return self.create_subscription(PointCloud2, topic, guarded, profile, raw=True)

    def guard(self, topic: str, callback: Callable[[Any], None]) -> Callable[[Any], None]:
        """Wrap a callback, so that neither a malformed message nor a bug in it ends the node.

        An `InputError` says that the message is malformed. Any other exception is a bug.
        """
        self._received[topic] = 0

        def guarded(message: Any) -> None:
            self._received[topic] += 1
            try:
                callback(message)
            except InputError as error:
                self._faulted_s[topic] = time.monotonic()
                name = self.resolve_topic_name(topic)
                self.health.warn(topic, f"Dropped a message on {name}: {error}")
            except Exception as error:  # noqa: BLE001 - the next frame may well succeed
                self._faulted_s[f"bug {topic}"] = time.monotonic()
                self.health.fault(f"bug {topic}", error)

        return guarded

    def elapsed_s(self) -> float:
        """Return the time by which silence is judged: in a paced run, the recording's."""
        return self.pace.elapsed_s if self.pace else time.monotonic()

    def watch(self, period_s: float, callback: Callable[[], None]) -> None:
        """Call back as `elapsed_s` passes."""
        if self.pace:
            self.pace.watch(callback)
        else:
            self.every(period_s, callback)

    def every(self, period_s: float, callback: Callable[[], None]) -> None:
        """Call back on the steady clock, which runs even while simulated time stands still."""
        # The executor asks for the signature at every tick, which costs more than most callbacks.
        tick = partial(callback)
        vars(tick)["__signature__"] = Signature()
        self.create_timer(period_s, tick, clock=self._steady_clock)

    def in_thread(self, work: Callable[[], None]) -> None:
        """Run blocking work beside the callbacks. It must return once `closing` is set."""
        outcome: Future[None] = Future()

        def guarded() -> None:
            try:
                work()
            except Exception as error:  # noqa: BLE001 - raised again in the main thread
                outcome.set_exception(error)

        self._threads.append(threading.Thread(target=guarded, daemon=True))
        self._threads[-1].start()
        self.every(_THREAD_POLL_S, lambda: outcome.result() if outcome.done() else None)

    def remember(self, state: object, subject: str = "") -> None:
        """Keep a small JSON value for this node's next process, should this one be killed."""
        if not self.state_folder:
            return
        path = self._state_path(subject)
        draft = path.with_suffix(".draft")
        try:
            draft.write_text(json.dumps(state), encoding="utf-8")
            draft.replace(path)
        except OSError as error:
            self.health.warn(
                "state",
                f"Cannot write in {self.state_folder}: {error.strerror}. Tracking goes on, but "
                f"{self.get_name()} would forget what it knows if it were restarted.",
            )
        else:
            self.health.clear("state")

    def recall(self, subject: str = "") -> Any:
        """Return what this node last remembered in this run, or None."""
        if self.state_folder and self._state_path(subject).exists():
            return json.loads(self._state_path(subject).read_text(encoding="utf-8"))
        return None

    def take_leave(self) -> bool:
        """Prepare for the end while callbacks still run. Return whether some have yet to.

        It is asked again, for a few seconds, until it says no.
        """
        return False

    def is_up(self, name: str) -> bool:
        """Return whether the node of this relative name has announced itself, and not yet left."""
        return self.resolve_topic_name(name) in ready_nodes(self)

    def close(self) -> None:
        """Finish files and stop threads. It is called once at the end, and may still publish."""

    def join_threads(self) -> None:
        """End what `in_thread` began. A device that hangs is not waited for."""
        self.closing.set()
        for thread in self._threads:
            thread.join(_THREAD_PATIENCE_S)

    def _state_path(self, subject: str) -> Path:
        name = self.get_fully_qualified_name().replace("/", "-")
        return Path(self.state_folder, f"{name}-{subject}.json")

    def _declare(self, name: str, default: object, description: str, valid: str) -> Any:
        # Dynamic typing lets `_as_type` accept 2 for 2.0, and word the refusal of anything else.
        descriptor = ParameterDescriptor(
            description=description,
            additional_constraints=valid,
            read_only=True,
            dynamic_typing=True,
        )
        return self.declare_parameter(name, default, descriptor).value

    def _as_type(self, name: str, value: Any, example: ValueT) -> ValueT:
        kind = type(example)
        if type(value) is not kind and (type(value), kind) != (int, float):
            raise InputError(
                f"The parameter {name} of {self.get_name()} is {value!r}. Give a value of type "
                f"{kind.__name__}, such as {example!r}."
            )
        return kind(value)

    def _check_health(self) -> None:
        now_s = time.monotonic()
        for topic, count in self._received.items():
            self.health.values[f"{topic} (Hz)"] = f"{count / (now_s - self._checked_s):.1f}"
            self._received[topic] = 0
        self._checked_s = now_s
        for topic, faulted_s in self._faulted_s.items():
            if now_s - faulted_s > _FAULT_MEMORY_S:
                self.health.clear(topic)
        self.health.publish()
