"""Runs Python with the given arguments where only loopback exists, so that no host can call home."""

import fcntl
import os
import socket
import struct
import subprocess
import sys

INSIDE = "--inside"
SIOCSIFFLAGS = 0x8914
UP_LOOPBACK_RUNNING = 0x49


def main(arguments: list[str]) -> None:
    if arguments[0] == INSIDE:
        with socket.socket() as handle:
            fcntl.ioctl(handle, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", UP_LOOPBACK_RUNNING))
        os.execv(sys.executable, [sys.executable, *arguments[1:]])
    for flags in ("-n", "-rn"):
        if subprocess.run(f"unshare {flags} true", shell=True, capture_output=True, check=False).returncode == 0:
            os.execvp("unshare", ["unshare", flags, sys.executable, __file__, INSIDE, *arguments])
    print("No network namespace can be made here; the hosts are kept local by their settings.", file=sys.stderr)
    os.execv(sys.executable, [sys.executable, *arguments])


if __name__ == "__main__":
    main(sys.argv[1:])
