"""Stability on a Dask cluster of real worker processes, started here on the loopback address."""

import os
import socket
import sys
import time

import pytest
from toy_estimators import Correlated, KillsItsWorker, frame

import andrey_core
from andrey_core import Table

distributed = pytest.importorskip("distributed")
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="kills with a POSIX signal")


@pytest.fixture(scope="module")
def cluster():
    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as started:
        yield started


def frequencies(method, **parameters):
    return andrey_core.stability(frame(), method=method, n_subsamples=12, **parameters).frequencies


def test_a_cluster_gives_the_serial_result_and_gets_the_table_once(cluster, monkeypatch):
    sent, pickled = [], Table.__getstate__
    monkeypatch.setattr(Table, "__getstate__", lambda table: sent.append(1) or pickled(table))
    found = frequencies(Correlated(), scheduler=cluster.scheduler_address)
    assert found.equals(frequencies(Correlated(), workers=1))
    # The scheduler, which lives in this process too, pickles it once more.
    assert 1 <= len(sent) <= 2


def test_a_killed_worker_changes_nothing(cluster, tmp_path):
    (tmp_path / "ticket").touch()
    method = KillsItsWorker(folder=str(tmp_path), parent=os.getpid())
    found = frequencies(method, scheduler=cluster.scheduler_address)
    assert not (tmp_path / "ticket").exists()
    assert found.equals(frequencies(Correlated(), workers=1))


def test_a_fit_that_kills_every_worker_is_an_error_and_not_a_hang(cluster, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster.scheduler, "allowed_failures", 0)
    (tmp_path / "ticket").touch()
    method = KillsItsWorker(folder=str(tmp_path), parent=os.getpid())
    with pytest.raises(andrey_core.ConfigError, match="cluster"):
        frequencies(method, scheduler=cluster.scheduler_address)


def test_one_worker_is_enough(cluster):
    cluster.scale(1)
    while len(cluster.scheduler.workers) != 1:
        time.sleep(0.05)
    found = frequencies(Correlated(), scheduler=cluster.scheduler_address)
    assert found.equals(frequencies(Correlated(), workers=1))


def test_an_address_with_no_scheduler_is_named(monkeypatch):
    monkeypatch.setattr("andrey_stability.cluster.CONNECT_SECONDS", 0.2)
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unanswered.getsockname()[1]}"
        with pytest.raises(andrey_core.ConfigError, match=address):
            frequencies(Correlated(), scheduler=address)
