"""The same examining of photos, spread by Ray Data. Only the driver writes to the catalogue."""

import logging
import os
import pickle
import socket
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from typing import Any
from unittest.mock import patch
from urllib.parse import urlsplit

from sartor.catalog.examining import Outcome, Settings, Task, examine_on_threads
from sartor.errors import SartorError, SetupError
from sartor.vision.runtime import thread_count

TASKS_A_BLOCK = 32
BLOCKS_A_CORE = 64
"""How much is handed to Ray at a time, which is what bounds the driver's memory."""

_GPU_SHARE = 0.25
_OBJECT_STORE_BYTES_A_CORE = 256 * 2**20
_NO_STATISTICS = {"RAY_USAGE_STATS_ENABLED": "0"}
# Despite its name, this is Ray's switch for listening on loopback alone, on every system.
_LOOPBACK_ONLY = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}


def examine_on_ray(
    tasks: Iterable[Task], settings: Settings, *, address: str | None = None
) -> Generator[Outcome, None, None]:
    """Each task's outcome, in order. Ray runs a block again if its worker dies."""
    with _connected(address):
        import ray

        resources = ray.cluster_resources()
        if settings.device == "cuda" and not resources.get("GPU"):
            raise SartorError("Ray has no GPU. Use --device cpu, or join a cluster that has one.")
        waiting = iter(tasks)
        blocks = iter(lambda: list(islice(waiting, TASKS_A_BLOCK)), [])
        while wave := list(islice(blocks, BLOCKS_A_CORE * _cores())):
            try:
                yield from _examine_wave(wave, settings)
            except ray.exceptions.RayError as error:
                cause = str(error).strip().splitlines()[-1]
                raise SetupError(
                    f"Ray could not go on: {cause} What was done is kept; index again to resume."
                ) from error


def _cores() -> int:
    import ray

    return max(1, int(ray.cluster_resources().get("CPU", 0)))


def _examine_wave(wave: list[list[Task]], settings: Settings) -> Iterator[Outcome]:
    import ray.data

    rows = [{"tasks": pickle.dumps(block)} for block in wave]
    dataset = ray.data.from_items(rows, override_num_blocks=len(rows))
    dataset.context.execution_options.preserve_order = True
    dataset.context.enable_progress_bars = False
    examined = dataset.map(
        partial(_examine_block, settings=settings),
        num_cpus=1,
        num_gpus=_GPU_SHARE if settings.device == "cuda" else 0,
    )
    for row in examined.iter_rows():
        outcomes = pickle.loads(row["outcomes"])
        if isinstance(outcomes, SartorError):
            raise outcomes
        yield from outcomes


def _examine_block(row: dict[str, Any], settings: Settings) -> dict[str, bytes]:
    """Runs on a worker, which keeps its networks loaded from one block to the next."""
    outcomes: list[Outcome] | SartorError
    try:
        outcomes = list(examine_on_threads(pickle.loads(row["tasks"]), settings, cores=1))
    except SartorError as error:
        outcomes = error  # Raised here, it would reach the user inside Ray's tracebacks.
    return {"outcomes": pickle.dumps(outcomes)}


@contextmanager
def _connected(address: str | None) -> Iterator[None]:
    """Use the caller's own Ray session, the cluster at `address`, or a local Ray of our own."""
    with patch.dict(os.environ, _NO_STATISTICS):
        import ray
        import ray.data

        if ray.is_initialized():
            yield
            return
        logging.getLogger("ray.data").setLevel(logging.ERROR)
        try:
            with _local_ray() if address is None else _cluster(address):
                yield
        finally:
            ray.shutdown()


@contextmanager
def _cluster(address: str) -> Iterator[None]:
    import ray

    try:
        if address != "auto":
            # Ray itself would keep trying a wrong address for many minutes.
            head = urlsplit(address if "://" in address else f"//{address}")
            socket.create_connection((head.hostname, head.port or 0), timeout=10).close()
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (OSError, ValueError, ray.exceptions.RayError) as error:
        raise SartorError(
            f"Cannot join a Ray cluster at {address} ({error}). Give its head as HOST:PORT."
        ) from error
    yield


@contextmanager
def _local_ray() -> Iterator[None]:
    import ray

    cores = thread_count()
    with (
        patch.dict(os.environ, _LOOPBACK_ONLY),
        patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
        # With the dashboard and the statistics off, Ray still starts their process, which then
        # calls the clouds' metadata addresses. No option stops that, and nothing here needs it.
        patch("ray._private.node.Node.start_api_server"),
    ):
        ray.init(
            "local",
            num_cpus=cores,
            object_store_memory=cores * _OBJECT_STORE_BYTES_A_CORE,
            include_dashboard=False,
            logging_level=logging.ERROR,
            log_to_driver=False,
        )
        yield
