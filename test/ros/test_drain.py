import os
import signal
import sys
import threading

from motion_restore.ros.drain import drain
from test.ros.kit import Program

WORKER = """
import signal, sys
signal.signal(signal.SIGINT, lambda *_: sys.exit())
signal.raise_signal(signal.SIGSTOP)
print("caught up", flush=True)
signal.pause()
"""


def test_it_waits_for_a_process_that_is_held_up_unless_it_is_interrupted():
    with Program([sys.executable, "-c", WORKER]) as worker:
        pid = worker.process.pid
        os.waitid(os.P_PID, pid, os.WSTOPPED)
        drain([pid], lambda: True)
        interrupted = worker.output
        threading.Timer(1.5, os.kill, [pid, signal.SIGCONT]).start()
        drain([pid], lambda: False)
        assert (interrupted, worker.output) == ("", "caught up\n")
