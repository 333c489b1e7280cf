"""Pretrained networks: fetched once, bound to a weight-free graph, and cached."""

import hashlib
import os
import shutil
from functools import cache
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from platformdirs import user_cache_path

from sartor.errors import SartorError, SetupError
from sartor.vision.recipes import RESNET_18, RESNET_50, SIGLIP
from sartor.vision.runtime import open_session, provider_for

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

WEIGHTS = Path(__file__).with_name("weights")
GRAPHS = {
    SIGLIP: WEIGHTS / "siglip.graph.onnx",
    RESNET_18: WEIGHTS / "resnet18.graph.onnx",
    RESNET_50: WEIGHTS / "resnet50.graph.onnx",
}
CHECKPOINT = "model.safetensors"
# A graph's activation ranges were measured with these exact weights, and suit no others.
_SHA256 = {
    SIGLIP: "2c63cb7d1f2e95ba501893cbb8faeb4ea9a3af295498d35097126228659c2af8",
    RESNET_18: "80c49dee3da4822c009c5a7fe591e9223c5a2cfcf95a4067ca4dfb5a7b89c612",
    RESNET_50: "9c6061af1f450bb0847e529fd742aa5066017be379c71bbf5546b198e5b13a1e",
}
_KNOWN = ", ".join(GRAPHS)
_opening = Lock()


def open_backbone(backbone: str, device: str = "cpu") -> "InferenceSession":
    """The session of a backbone, given by hub name or by folder. It is loaded once a process."""
    with _opening:
        return _open(backbone, device)


@cache
def _open(backbone: str, device: str) -> "InferenceSession":
    provider_for(device)  # Refuse before the download, not after it.
    network = bound_network(backbone)
    try:
        return open_session(network, device=device)
    except SartorError:
        raise
    except Exception as error:  # ONNX Runtime's errors share no narrower class.
        raise SartorError(
            f"Cannot load {network}. Delete its folder, and Sartor will build it again."
        ) from error


def bound_network(backbone: str) -> Path:
    """The cached network, made now if this is its first use."""
    folder = None if backbone in GRAPHS else Path(backbone).expanduser()
    name = backbone if folder is None else _identify(folder)
    graph = GRAPHS[name]
    cached = Path(os.environ.get("SARTOR_CACHE") or user_cache_path("sartor")) / "backbones"
    version = hashlib.sha256(graph.read_bytes()).hexdigest()[:12]
    network = cached / f"{name.replace('/', '--')}-{version}" / "network.onnx"
    if not network.exists():
        from filelock import FileLock

        cached.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{network.parent}.lock"):
            if not network.exists():
                _publish(graph, folder / CHECKPOINT if folder else find_checkpoint(name), network)
    return network


def find_checkpoint(name: str) -> Path:
    """A backbone's safetensors: under `SARTOR_BACKBONES` if that is set, else from the hub."""
    own = os.environ.get("SARTOR_BACKBONES")
    checkpoint = Path(own, name, CHECKPOINT).expanduser() if own else _download(name)
    if not checkpoint.is_file():
        raise SetupError(
            f"SARTOR_BACKBONES is set, but there is no {checkpoint}. "
            f"Put {name}'s {CHECKPOINT} there, or unset it to use the hub."
        )
    if _sha256(checkpoint) != _SHA256[name]:
        raise SetupError(f"{checkpoint} is not the published {name}. Delete it and fetch it anew.")
    return checkpoint


def _download(name: str) -> Path:
    import huggingface_hub as hub

    if isinstance(cached := hub.try_to_load_from_cache(name, CHECKPOINT), str):
        return Path(cached)
    try:
        # Asked first because it fails at once, where a download retries for half a minute.
        hub.get_hf_file_metadata(hub.hf_hub_url(name, CHECKPOINT))
        return Path(hub.hf_hub_download(name, CHECKPOINT))
    except Exception as error:  # The client lets its HTTP library's own errors through.
        raise SetupError(
            f"Cannot download {name} from {hub.constants.ENDPOINT}; Sartor needs it once. "
            f"Check the connection and the free disk space, or copy its {CHECKPOINT} "
            f"into FOLDER/{name}/ and set SARTOR_BACKBONES=FOLDER."
        ) from error


def _identify(folder: Path) -> str:
    """The hub name of the backbone that a folder holds."""
    checkpoint = folder / CHECKPOINT
    if not checkpoint.is_file():
        raise SartorError(
            f"Unknown backbone {str(folder)!r}. Name one of {_KNOWN}, "
            f"or a folder that holds its {CHECKPOINT}."
        )
    digest = _sha256(checkpoint)
    for name, known in _SHA256.items():
        if digest == known:
            return name
    raise SartorError(f"{checkpoint} holds weights that Sartor has no graph for. Use {_KNOWN}.")


def _sha256(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _publish(graph: Path, checkpoint: Path, network: Path) -> None:
    """Bind in a draft folder and rename it, so that a network is there whole or not at all."""
    from sartor.vision.binding import bind

    draft = Path(f"{network.parent}.draft")
    for leftover in (draft, network.parent):
        shutil.rmtree(leftover, ignore_errors=True)
    draft.mkdir()
    bind(graph.read_bytes(), checkpoint, draft / network.name)
    draft.rename(network.parent)
