import onnxruntime
import pytest

from sartor.errors import SartorError
from sartor.vision.runtime import provider_for, thread_count


def test_the_environment_sets_the_number_of_threads(monkeypatch):
    monkeypatch.setenv("SARTOR_THREADS", " 3 ")
    assert thread_count() == 3


@pytest.mark.parametrize("stated", ["0", "-1", "two", "1.5"])
def test_a_thread_count_that_is_no_count_is_refused(monkeypatch, stated):
    monkeypatch.setenv("SARTOR_THREADS", stated)
    with pytest.raises(SartorError, match="SARTOR_THREADS"):
        thread_count()


def test_an_unknown_device_is_refused_with_the_choices():
    with pytest.raises(SartorError, match="cpu, cuda"):
        provider_for("tpu")


@pytest.mark.skipif(onnxruntime.get_device() != "CPU", reason="onnxruntime-gpu is installed")
def test_cuda_without_its_runtime_says_what_to_install():
    with pytest.raises(SartorError, match="onnxruntime-gpu"):
        provider_for("cuda")
