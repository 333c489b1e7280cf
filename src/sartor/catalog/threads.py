"""Work spread over threads, in bounded memory."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")


def map_in_order(
    work: Callable[[Job], Result], jobs: Iterable[Job], *, threads: int
) -> Iterator[Result]:
    """Like `map`. Enough jobs are queued that the threads stay busy while the caller writes."""
    pool = ThreadPoolExecutor(threads)
    pending: deque[Future[Result]] = deque()
    try:
        for job in jobs:
            pending.append(pool.submit(work, job))
            if len(pending) >= 32 + 2 * threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def in_batches(results: Iterable[Result], *, seconds: float = 0.25) -> Iterator[list[Result]]:
    """Gather results for a moment each: a commit serves many, and a kill loses few."""
    batch: list[Result] = []
    due = time.monotonic() + seconds
    for result in results:
        batch.append(result)
        if len(batch) >= 256 or time.monotonic() >= due:
            yield batch
            batch, due = [], time.monotonic() + seconds
    if batch:
        yield batch
