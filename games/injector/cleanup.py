"""Outlives framebot, however it ends, to release the keys, stop the game and its X server, and remove their files.

It is run as a script, and leads the process group of the others. Its input is lines of `display NAME`,
`game PID`, and `key CODE` before a key is first pressed. The end of its input is its signal.
"""

import contextlib
import os
import shutil
import signal
import sys
import time

GRACE = 0.3
"""Seconds for an X server to remove its socket."""


def _release(name: str, keys: list[str]) -> None:
    from Xlib import X, display

    server = display.Display(name)
    for code in keys:
        server.xtest_fake_input(X.KeyRelease, int(code))
    server.sync()


def main(folder: str) -> None:
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_IGN)
    told: dict[str, list[str]] = {"display": [], "game": [], "key": []}
    for line in sys.stdin:
        what, value = line.split()
        told[what].append(value)
    try:
        for pid in map(int, told["game"]):
            with contextlib.suppress(ProcessLookupError):
                if os.getpgid(pid) == os.getpid():
                    os.kill(pid, signal.SIGKILL)
        if told["key"]:
            _release(told["display"][0], told["key"])
    finally:
        os.killpg(0, signal.SIGTERM)
        time.sleep(GRACE)
        shutil.rmtree(folder, ignore_errors=True)
        os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    main(sys.argv[1])
