"""Running nodes in this process until they finish or are told to stop."""

import gc
import signal
import sys
from collections.abc import Callable
from contextlib import ExitStack
from typing import NoReturn

import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.signals import SignalHandlerOptions
from rclpy.task import Future

from motion_restore.errors import MotionRestoreError
from motion_restore.ros.node import StageNode

try:
    from rclpy.experimental import EventsExecutor as Executor  # half the cost a message
except ImportError:
    Executor = SingleThreadedExecutor  # type: ignore[assignment]

BAD_INPUT = 2

_POLL_S = 0.2


def run(*makers: Callable[[], StageNode]) -> NoReturn:
    """Make the nodes and spin them. SIGINT and SIGTERM close them, and bad input exits with 2."""
    signals: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda number, _: signals.append(number))
    # rclpy's own handlers would shut the context down under a callback that is publishing.
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    try:
        with ExitStack() as stack:
            stack.callback(rclpy.shutdown)
            nodes = [_opened(make, stack) for make in makers]
            executor = Executor()
            stack.callback(executor.shutdown)
            for node in nodes:
                executor.add_node(node)
            gc.freeze()  # a full collection of the imported modules would stall a frame
            while not signals and not any(node.finished for node in nodes):
                executor.spin_until_future_complete(Future(), _POLL_S)
    except MotionRestoreError as error:
        sys.stderr.write(f"{error}\n")
        sys.exit(BAD_INPUT)
    sys.exit(0)


def _opened(make: Callable[[], StageNode], stack: ExitStack) -> StageNode:
    node = make()
    stack.callback(node.destroy_node)
    stack.callback(node.close)
    node.health.announce()
    return node
