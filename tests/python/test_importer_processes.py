"""The importers' processes: killed, stuck, orphaned or not installed."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
from pathlib import Path

import pytest
import tracklens
from layouts import write_colliderml
from support import CLI, cli


def signal_importers(number, state):
    importers = [
        int(child) for path in Path("/proc/self/task").glob("*/children") for child in path.read_text().split()
    ]
    assert importers
    for child in importers:
        assert b"tracklens_importers" in Path(f"/proc/{child}/cmdline").read_bytes()
        os.kill(child, number)
        os.waitid(os.P_PID, child, state | os.WNOWAIT)


def test_a_killed_importer_is_replaced(tmp_path, odd_events):
    sample = tracklens.open(write_colliderml(tmp_path, odd_events))
    signal_importers(signal.SIGKILL, os.WEXITED)
    assert len(sample[2]) == len(odd_events[2][0]["x"])


def test_a_read_that_does_not_end_is_cancelled(tmp_path, odd_events):
    sample = tracklens.open(write_colliderml(tmp_path, odd_events))
    signal_importers(signal.SIGSTOP, os.WSTOPPED)
    threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        sample[2]
    assert len(sample[2]) == len(odd_events[2][0]["x"])


def test_an_importer_ends_with_its_program():
    """Though it is busy, and does not look at its socket."""
    ours, theirs = socket.socketpair()
    script = "import time, tracklens_importers.server as s; s.receive = lambda _: time.sleep(600); s.serve()"
    with theirs, subprocess.Popen([sys.executable, "-c", script], stdin=theirs) as importer:
        ours.close()
        try:
            assert importer.wait(100) == 0
        finally:
            importer.kill()


def test_a_program_without_importers_says_so(tmp_path, odd_events):
    (tmp_path / "bin").mkdir()
    bare = shutil.copy(CLI, tmp_path / "bin")
    for words in (["validate", write_colliderml(tmp_path / "events", odd_events)], ["convert"], ["doctor"]):
        done = subprocess.run([bare, *words], capture_output=True, text=True)
        assert "reads neither ROOT nor Parquet" in done.stderr + done.stdout
    assert "CSV, ROOT and Parquet: uproot" in cli("doctor").stdout
