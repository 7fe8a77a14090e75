"""A Dask cluster behind joblib's back end. Imported only when a scheduler is named."""

from collections.abc import Callable, Iterator
from typing import Any

import dask
import joblib
from distributed import Client, Future

from andrey_core.errors import ConfigError

CONNECT_SECONDS = 10
WAIT_FOR_WORKER_SECONDS = 120


class Cluster(Client):
    """A client that closes two gaps in joblib's back end, each at the call it makes."""

    parallel: joblib.Parallel
    tasks: list[Future]

    def ncores(self, *arguments: Any, **options: Any) -> dict[str, int]:
        """With one thread in all, joblib would run the jobs here and not on the cluster."""
        return {**self.nthreads(*arguments, **options), "spare": 2}

    def submit(self, *arguments: Any, **options: Any) -> Future:
        """joblib would wait for ever for a task that Dask has given up, so it is timed out."""
        task = super().submit(*arguments, **options)
        task.add_done_callback(self._stop_if_lost)
        self.tasks.append(task)
        return task

    def _stop_if_lost(self, task: Future) -> None:
        if task.status != "finished":
            self.parallel.timeout = 0

    def run_numbered(self, job: Callable[[int], Any], count: int) -> Iterator[Any]:
        with joblib.parallel_config("dask", client=self):
            self.parallel = joblib.Parallel(-1, return_as="generator", batch_size=1)
        self.tasks = []
        # The job, with its table, leaves this process once. It goes as a task's result because the
        # scheduler can make that again, whereas scattered data die with the workers that hold them.
        with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 TB"}):
            held = self.submit(_hold, job, pure=False)
        try:
            yield from self.parallel(joblib.delayed(_run)(held, number) for number in range(count))
        except Exception as error:
            for task in self.tasks:
                if task.status in ("error", "cancelled"):
                    reason = (
                        task.exception() if task.status == "error" else "The job was cancelled."
                    )
                    raise _refusal(
                        "The cluster could not finish. Check that it is running, has memory to "
                        f"spare, and has the same packages as this machine. {reason}"
                    ) from error
            raise


def _hold(job: Any) -> Any:
    return job


def _run(job: Any, number: int) -> Any:
    # A fit's own use of joblib stays on its worker.
    with joblib.parallel_config("threading"):
        return job(number)


def _refusal(message: str) -> ConfigError:
    return ConfigError(message, ("scheduler",))


def connect(address: str) -> Cluster:
    try:
        cluster = Cluster(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise _refusal(
            f"No Dask scheduler answers at {address!r} ({error}). Give the address that it prints "
            "when it starts, such as tcp://127.0.0.1:8786."
        ) from error
    try:
        cluster.wait_for_workers(1, timeout=WAIT_FOR_WORKER_SECONDS)
    except TimeoutError as error:
        cluster.close()
        raise _refusal(f"The cluster has no worker. Start one: dask worker {address}") from error
    return cluster
