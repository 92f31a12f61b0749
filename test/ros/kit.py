"""Real node processes, and a separate rclpy program that talks to them.

with Probe() as probe, running("tracker", enabled=False) as tracker:
    tracked = probe.listen(PointCloud2, "points/tracked")
    probe.wait_for_node("tracker")
    probe.publish("points/triangulated", message)
    wait_until(lambda: tracked)
"""

import os
import signal
import subprocess
import tempfile
import threading
import time
from contextlib import contextmanager, suppress

import rclpy
from diagnostic_msgs.msg import DiagnosticArray
from rclpy.exceptions import InvalidHandle
from rclpy.executors import SingleThreadedExecutor
from sensor_msgs.msg import PointCloud2
from std_srvs.srv import Trigger

from motion_restore.ros.environment import node_environment
from motion_restore.ros.graph.process import NodeProcess
from motion_restore.ros.runtime import qos
from motion_restore.ros.runtime.pace import SERVICE, STEP_NS
from motion_restore.ros.topics.messages import header

NAMESPACE = "/motion_restore"
PATIENCE_S = 120

os.environ["PYTHONFAULTHANDLER"] = "1"


def wait_until(condition, what="the condition", timeout_s=PATIENCE_S):
    """Return the condition's first true value."""
    deadline = time.monotonic() + timeout_s
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Timed out waiting for {what}"
        time.sleep(0.02)
    return value


class Program:
    """A child process whose output is kept."""

    def __init__(self, command, environment=None):
        self._log = tempfile.NamedTemporaryFile()  # noqa: SIM115 - lives as long as this object
        self.process = subprocess.Popen(
            command, env=environment, stdout=self._log, stderr=self._log, start_new_session=True
        )

    @property
    def output(self):
        with open(self._log.name, encoding="utf-8") as log:  # noqa: PTH123
            return log.read()

    def wait(self):
        try:
            return self.process.wait(PATIENCE_S)
        except subprocess.TimeoutExpired:
            self.process.send_signal(signal.SIGABRT)  # its output then shows where it hangs
            raise

    def stop(self):
        """Press Ctrl-C, and return the exit status."""
        self.process.send_signal(signal.SIGINT)
        return self.wait()

    def kill(self):
        self.process.kill()
        self.wait()

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        try:
            self.stop()
        finally:
            self.kill()
            print(self.output)  # noqa: T201 - pytest shows it if the test fails
        assert failure or "Traceback" not in self.output, "A program met a bug"


@contextmanager
def running(executable, namespace=NAMESPACE, remappings=None, **parameters):
    """Run one of `ros.nodes` with these parameters. It must end without a traceback."""
    command = NodeProcess(executable, namespace, parameters, remappings or {}).command()
    with Program(command, node_environment(images=executable.endswith("detector"))) as program:
        yield program


def paced(*nodes):
    """Return the parameter `paced_with` of nodes to which a probe plays, with `Probe.step`."""
    return [f"{NAMESPACE}/{name}" for name in (*nodes, "probe")]


class Probe:
    """A node that spins in a thread. Relative topics are in the graph's namespace."""

    def __init__(self, namespace=NAMESPACE):
        self._context = rclpy.Context()
        self._context.init(args=["--ros-args", "--disable-external-lib-logs"])
        self.node = rclpy.create_node("probe", namespace=namespace, context=self._context)
        self._executor = SingleThreadedExecutor(context=self._context)
        self._executor.add_node(self.node)
        self._publishers, self._clients, self._played_ns = {}, {}, 0
        self.statuses = {}
        """Each node's newest entry on /diagnostics, by its full name."""
        self.node.create_subscription(DiagnosticArray, "/diagnostics", self._diagnose, qos.RELIABLE)
        self.node.create_publisher(DiagnosticArray, "/diagnostics", 1)  # it is ready, as a player
        self._spinning = True
        self._thread = threading.Thread(target=self._spin, daemon=True)
        self._thread.start()

    def listen(self, kind, topic, profile=1000):
        """Return a list that grows with the topic's messages."""
        messages = []
        self.node.create_subscription(kind, topic, lambda m: messages.append(m), profile)
        return messages

    def publish(self, topic, message, profile=qos.RELIABLE):
        """Publish one message. The first on a topic waits until somebody subscribes."""
        if topic not in self._publishers:
            kind = PointCloud2 if isinstance(message, bytes) else type(message)
            publisher = self.node.create_publisher(kind, topic, profile)
            wait_until(publisher.get_subscription_count, f"a subscriber to {topic}")
            time.sleep(0.3)  # the other end matches a moment after this one
            self._publishers[topic] = publisher
        self._publishers[topic].publish(message)

    def call(self, kind, service, **fields):
        """Return a service's answer."""
        if service not in self._clients:
            self._clients[service] = self.node.create_client(kind, service)
        assert self._clients[service].wait_for_service(PATIENCE_S)
        return self._clients[service].call(kind.Request(**fields), PATIENCE_S)

    def step(self, *nodes):
        """Wait for these paced nodes to catch up, and move the recording's clock on."""
        for name in nodes:
            wait_until(lambda name=name: self.call(Trigger, f"{name}/{SERVICE}").success, name)
        self._played_ns += STEP_NS
        self.publish("playback", header(self._played_ns, "probe"), qos.LATCHED_STEPS)

    def status(self, name):
        """Return a node's newest entry on /diagnostics, or None."""
        return self.statuses.get(self.node.resolve_topic_name(name))

    def wait_for_node(self, name):
        """Wait for a new entry of this node, which has then made all its topics."""
        before = self.status(name)
        wait_until(lambda: self.status(name) is not before, f"the node {name}")

    def wait_for_status(self, name, words):
        """Wait until the node's entry has these words, and return it."""

        def saying():
            status = self.status(name)
            return status if status and words in status.message else None

        return wait_until(saying, f"{name} to say {words!r}")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._spinning = False
        self._thread.join()
        self._executor.shutdown()
        self.node.destroy_node()
        self._context.shutdown()

    def _diagnose(self, message):
        self.statuses.update({status.name: status for status in message.status})

    def _spin(self):
        while self._spinning:
            # A test may destroy a subscription or publisher just as the wait set is being built.
            with suppress(InvalidHandle):
                self._executor.spin_once(timeout_sec=0.05)
