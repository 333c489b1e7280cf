"""ONNX Runtime sessions, set up the same way for every network."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from sartor.errors import SartorError

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

_PROVIDERS = {"cpu": "CPUExecutionProvider", "cuda": "CUDAExecutionProvider"}
_FATAL_ONLY = 4  # An error is raised as well as logged, and once is enough.


def thread_count() -> int:
    """How many photos to work on at once: `SARTOR_THREADS`, or the cores that we may use."""
    stated = os.environ.get("SARTOR_THREADS", "").strip()
    if not stated:
        if hasattr(os, "sched_getaffinity"):
            return len(os.sched_getaffinity(0))
        return os.cpu_count() or 1
    if not stated.isdecimal() or int(stated) < 1:
        raise SartorError(f"SARTOR_THREADS is {stated!r}. Set it to a whole number, 1 or more.")
    return int(stated)


def provider_for(device: str) -> str:
    """The execution provider that serves a device, if this installation has it."""
    import onnxruntime

    provider = _PROVIDERS.get(device.lower())
    if provider is None:
        raise SartorError(f"Unknown device {device!r}. Use one of: {', '.join(_PROVIDERS)}.")
    if provider not in onnxruntime.get_available_providers():
        raise SartorError(
            f"The installed ONNX Runtime cannot use device {device!r}. Use cpu, or run: "
            "pip uninstall onnxruntime && pip install onnxruntime-gpu"
        )
    return provider


def open_session(
    model: Path | bytes, *, threads: int = 1, device: str = "cpu"
) -> "InferenceSession":
    """Load a network. Many threads may run one session at once."""
    import onnxruntime

    provider = provider_for(device)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = _FATAL_ONLY
    session = onnxruntime.InferenceSession(model, options, providers=[provider])
    if provider not in session.get_providers():
        raise SartorError(
            f"Device {device!r} did not start. Check the driver, CUDA and cuDNN, or use cpu."
        )
    return session
