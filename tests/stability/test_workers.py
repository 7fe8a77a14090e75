import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import joblib
import pytest
from toy_estimators import Correlated, frame

import andrey_core

WAITING = """
import os, time
from andrey_stability.workers import pool

def job(number):
    os.write(1, b"%d\\n" % os.getpid())
    time.sleep(60)

with pool(None) as run:
    list(run(job, 2, 2))
"""


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("backend", ["multiprocessing", "threading", "sequential"])
def test_every_back_end_of_joblib_gives_the_same_frequencies(backend):
    def frequencies(workers):
        found = andrey_core.stability(frame(), method=Correlated(), n_subsamples=6, workers=workers)
        return found.frequencies

    with joblib.parallel_config(backend):
        found = frequencies(2)
    assert found.equals(frequencies(1))


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_workers_end_with_a_process_that_is_terminated():
    with subprocess.Popen([sys.executable, "-c", WAITING], stdout=subprocess.PIPE) as starter:
        workers = [int(starter.stdout.readline()) for _ in range(2)]
        starter.terminate()
    for _ in range(300):
        if not (left := list(filter(is_running, workers))):
            break
        time.sleep(0.1)
    for pid in left:
        os.kill(pid, signal.SIGKILL)
    assert not left
