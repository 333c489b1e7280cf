import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from sartor import SartorError, load_model
from sartor.features import Features
from sartor.graders.folder import writing_model
from sartor.graders.loading import SHIPPED

NEWER_RECIPE = {"view": "grey", "backbone": "any", "size": 128, "version": 2}


@pytest.fixture
def model(tmp_path):
    return shutil.copytree(SHIPPED, tmp_path / "model")


def edit(model, **fields):
    config = model / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | fields))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda model: edit(model, format=2), "has format 2.*Upgrade Sartor"),
        (lambda model: edit(model, recipe=NEWER_RECIPE), "features of version 2.*Upgrade Sartor"),
        (lambda model: edit(model, method="oracle"), "not the config of a Sartor model"),
        (lambda model: (model / "config.json").write_text("[1"), "not the config"),
        (lambda model: (model / "config.json").unlink(), "not a model folder"),
        (lambda model: (model / "weights.safetensors").write_bytes(b"x"), "cannot be read"),
        (lambda model: (model / "weights.safetensors").unlink(), "cannot be read"),
    ],
)
def test_a_model_that_cannot_be_used_says_why(model, damage, message):
    damage(model)
    with pytest.raises(SartorError, match=message):
        load_model(model)


def test_a_model_is_read_once_until_it_is_written_again(model):
    first = load_model(model)
    assert load_model(model) is first
    edit(model, temperature=9.0)
    assert load_model(model).config.temperature == 9.0


def test_a_failed_write_leaves_the_old_model_whole(model):
    def interrupted():
        with writing_model(model, load_model().config, card="", photos=[]) as draft:
            (draft / "weights.safetensors").write_bytes(b"half")
            raise KeyboardInterrupt

    before = {path.name: path.read_bytes() for path in model.iterdir()}
    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert {path.name: path.read_bytes() for path in model.iterdir()} == before
    assert list(model.parent.iterdir()) == [model]


def test_a_model_is_never_written_over_other_files(tmp_path):
    (tmp_path / "README.md").write_text("mine")
    writing = writing_model(tmp_path, load_model().config, card="", photos=[])
    with pytest.raises(SartorError, match="something other than a model"), writing:
        pass
    assert (tmp_path / "README.md").read_text() == "mine"


def test_a_pairwise_model_of_format_1_keeps_giving_the_same_grades():
    """The fixture is frozen. If this fails, stored models have changed their meaning."""
    grader = load_model(Path(__file__).with_name("format-1"))
    palettes = np.linspace(0.05, 0.95, 36, dtype=np.float32).reshape(3, 3, 4)
    features = Features(np.array([1, 2, 4]), palettes, np.eye(3, 6, dtype=np.float32))
    grades = grader.grade(grader.encode(features), np.array([[0, 1, 2]]))
    assert grades.logits[0] == pytest.approx(-2.7526, abs=1e-3)
    assert grades.influences[0, 0] == pytest.approx([0.2734, 0.0161], abs=1e-3)
