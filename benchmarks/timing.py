"""Wall-clock time and peak memory."""

import subprocess
import time
from collections.abc import Callable
from statistics import median

from scripts.running import SARTOR

# A child's own resource usage would include the memory of this process, from before its exec.
_REPORT_PEAK = (
    "import atexit, sys; "
    "atexit.register(lambda: print(open('/proc/self/status').read(), file=sys.stderr)); "
)


def median_seconds(*works: Callable[[], object], runs: int) -> list[float]:
    """Each work's median time, after one run to warm up. They take turns, to share any noise."""
    times: list[list[float]] = [[] for _ in works]
    for _ in range(1 + runs):
        for work, taken in zip(works, times, strict=True):
            start = time.perf_counter()
            work()
            taken.append(time.perf_counter() - start)
    return [median(taken[1:]) for taken in times]


def command(*arguments: object) -> float:
    """Run `sartor` to its end, and give its peak memory in MB."""
    *python, code = SARTOR
    done = subprocess.run(
        [*python, _REPORT_PEAK + code, *map(str, arguments)],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    )
    if done.returncode:
        raise RuntimeError(done.stderr)
    return int(done.stderr.split("VmHWM:")[1].split()[0]) / 1024
