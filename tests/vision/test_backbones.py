import os
import socket
import subprocess
import sys

import numpy as np
import onnx
import pytest
from PIL import Image
from skimage import data as pictures

from sartor.errors import PhotoError, SartorError
from sartor.vision import binding
from sartor.vision.backbones import GRAPHS, bound_network, find_checkpoint
from sartor.vision.recipes import RESNET_18, RESNET_50, SIGLIP, photo_recipe
from sartor.vision.views import embed

OPEN = f"""
import sys
from sartor.errors import SartorError
from sartor.vision.backbones import open_backbone
try:
    open_backbone({RESNET_18!r})
except SartorError as error:
    sys.exit(str(error))
print(*sorted({{"onnx", "huggingface_hub", "torch"}} & sys.modules.keys()))
"""


def open_without_a_hub(tmp_path, **settings):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        hub = {
            "HF_ENDPOINT": f"http://127.0.0.1:{closed.getsockname()[1]}",
            "HF_HUB_CACHE": str(tmp_path / "hub"),
            "SARTOR_BACKBONES": "",
            "no_proxy": "127.0.0.1",
        }
        return subprocess.run(
            [sys.executable, "-c", OPEN],
            env=os.environ | hub | settings,
            capture_output=True,
            text=True,
        )


@pytest.fixture
def own_copy(tmp_path):
    """A folder that holds ResNet-18, laid out for SARTOR_BACKBONES."""
    folder = tmp_path / "mine" / RESNET_18
    folder.mkdir(parents=True)
    (folder / "model.safetensors").symlink_to(find_checkpoint(RESNET_18))
    return folder


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SARTOR_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache" / "backbones"


def test_an_unreachable_hub_gives_one_message(tmp_path):
    result = open_without_a_hub(tmp_path, SARTOR_CACHE=str(tmp_path / "cache"))
    [message] = result.stderr.splitlines()
    assert message.startswith(f"Cannot download {RESNET_18}")
    assert "SARTOR_BACKBONES" in message


def test_a_cached_backbone_needs_neither_the_hub_nor_the_binding_libraries(tmp_path):
    bound_network(RESNET_18)
    result = open_without_a_hub(tmp_path)
    assert (result.returncode, result.stdout.strip()) == (0, "")


def test_a_first_use_works_offline_from_the_users_own_copy(tmp_path, own_copy):
    result = open_without_a_hub(
        tmp_path, SARTOR_CACHE=str(tmp_path / "cache"), SARTOR_BACKBONES=str(tmp_path / "mine")
    )
    assert (result.returncode, result.stdout.strip()) == (0, "onnx")


def test_a_folder_gives_the_vectors_of_its_hub_name(own_copy):
    view = pictures.chelsea()[:224, :224]
    by_folder = embed(view, photo_recipe(str(own_copy)))
    np.testing.assert_array_equal(by_folder, embed(view, photo_recipe(RESNET_18)))


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(SartorError, match=RESNET_50) as refusal:
        bound_network("nobody/nothing")
    assert not isinstance(refusal.value, PhotoError)


def test_other_weights_are_refused(tmp_path, empty_cache, monkeypatch):
    folder = tmp_path / RESNET_18
    folder.mkdir(parents=True)
    (folder / "model.safetensors").write_bytes(b"other weights")
    with pytest.raises(SartorError, match="no graph for"):
        bound_network(str(folder))
    monkeypatch.setenv("SARTOR_BACKBONES", str(tmp_path))
    with pytest.raises(SartorError, match="not the published"):
        bound_network(RESNET_18)


def test_an_interrupted_binding_is_not_mistaken_for_a_network(empty_cache, monkeypatch):
    def interrupted(graph, checkpoint, target):
        target.write_bytes(b"half a network")
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(binding, "bind", interrupted)
        with pytest.raises(KeyboardInterrupt):
            bound_network(RESNET_18)
    assert onnx.load(bound_network(RESNET_18)).graph.node
    assert len(list(empty_cache.rglob("*.onnx"))) == 1


def test_a_damaged_cache_says_what_to_delete(tmp_path, empty_cache):
    network = bound_network(RESNET_18)
    network.with_suffix(".data").write_bytes(b"")
    [message] = open_without_a_hub(tmp_path).stderr.splitlines()
    assert message.startswith(f"Cannot load {network}")


@pytest.mark.parametrize("name", [SIGLIP, RESNET_18])
def test_weights_are_too_small_to_overflow_without_vnni(name):
    tensors = onnx.load(bound_network(name)).graph.initializer
    weights = [onnx.numpy_helper.to_array(t) for t in tensors if t.data_type == t.INT8]
    peak = max(max(int(weight.max()), -int(weight.min())) for weight in weights)
    assert 0 < 2 * 255 * peak <= np.iinfo(np.int16).max


def test_resnet_50_agrees_with_the_published_network():
    import torch
    from transformers import ResNetModel

    view = np.asarray(Image.fromarray(pictures.astronaut()).resize((224, 224)))
    pixels = (view / 255 - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]
    with torch.inference_mode():
        output = ResNetModel.from_pretrained(RESNET_50)(
            torch.tensor(pixels).float().permute(2, 0, 1)[None]
        )
    published, ours = output.pooler_output.numpy().ravel(), embed(view, photo_recipe(RESNET_50))
    assert np.corrcoef(published, ours)[0, 1] > 0.9


def test_the_graphs_hold_no_pretrained_weights():
    assert sum(graph.stat().st_size for graph in GRAPHS.values()) < 2_500_000
