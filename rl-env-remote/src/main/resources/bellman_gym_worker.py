"""Starts a worker for `gym:ID`. It needs the standard library alone, so that it can say which package is missing."""

import json
import os
import select
import signal
import struct
import sys
import threading
import time

SECONDS_TO_CLOSE = 1.0


def main() -> None:
    requests, answers = os.dup(0), os.dup(1)
    # From here on, whatever the environment or its native code prints or reads cannot reach the messages.
    os.dup2(2, 1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    # Ctrl-C is for the trainer, which still needs its workers until it has written a checkpoint.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        fork_under_guard(requests, answers)
    os.write(answers, b"\x01bellman worker 1\n")
    try:
        from bellman_gym import _server
    except ImportError as error:
        message = (
            f"gym needs Python 3.10 or later with gymnasium 1.1 or later and pyarrow, and {sys.executable} says:"
            f" {error}. Install them there, or set BELLMAN_PYTHON to an interpreter that has them."
        )
        text = json.dumps({"message": message, "bad_input": True}).encode()
        os.write(answers, struct.pack("<ii", len(text), 4) + text)
        return
    _server.serve(open(requests, "rb"), open(answers, "wb"))


def fork_under_guard(requests: int, answers: int) -> None:
    """Returns in a child. The parent ends it and all that it has started once the trainer is gone, even if it hangs."""
    child = os.fork()
    if child == 0:
        os.setpgid(0, 0)
        return
    os.close(answers)

    def end(*_: object) -> None:
        for target in (-child, child):
            try:
                os.kill(target, signal.SIGKILL)
            except (ProcessLookupError, PermissionError):
                pass

    def await_trainer() -> None:
        hangup = select.poll()
        hangup.register(requests, select.POLLHUP)
        hangup.poll()
        time.sleep(SECONDS_TO_CLOSE)
        end()

    signal.signal(signal.SIGTERM, end)
    signal.signal(signal.SIGHUP, end)
    threading.Thread(target=await_trainer, daemon=True).start()
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    end()
    os._exit(status if status >= 0 else 128 - status)
