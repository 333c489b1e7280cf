from dataclasses import replace

import numpy as np
import pytest
import torch

from sartor.errors import SartorError
from sartor.graders.folder import training_photos
from sartor.training.paper import fit_slotted
from tests import planted

BRIEF = replace(planted.SCHEDULE, epochs=1)


@pytest.mark.parametrize(("name", "least"), [("paper", 0.93), ("colors", 0.88), ("baseline", 0.75)])
def test_each_grader_learns_what_it_can_see_of_the_rule(name, least):
    _, validation = planted.model(name)
    assert validation.auc > least
    assert validation.beats_chance


def test_outfits_without_a_rule_are_no_better_than_chance(tmp_path):
    corpus = planted.corpus()
    features = corpus.rack.features
    shuffled = features.take(np.random.default_rng(0).permutation(len(features)))
    rack = replace(corpus.rack, features=replace(shuffled, parts=features.parts))
    validation = fit_slotted(replace(corpus, rack=rack), tmp_path, planted.LAYOUT, schedule=BRIEF)
    assert not validation.beats_chance
    assert "no better than chance" in (tmp_path / "README.md").read_text()


def test_the_seed_alone_decides_the_model(tmp_path):
    def files(seed):
        torch.rand(1)
        state = torch.get_rng_state()
        fit_slotted(planted.corpus(), tmp_path, planted.LAYOUT, schedule=BRIEF, seed=seed)
        assert torch.equal(state, torch.get_rng_state())
        return {path.name: path.read_bytes() for path in tmp_path.iterdir()}

    first = files(1)
    assert files(1) == first
    assert files(2)["model.safetensors"] != first["model.safetensors"]


def test_two_outfits_are_enough_to_run_and_their_photos_are_recorded(tmp_path):
    corpus = planted.corpus()
    tiny = replace(corpus, train=corpus.train[:2], valid=corpus.valid[:1])
    assert not fit_slotted(tiny, tmp_path, planted.LAYOUT, schedule=BRIEF).beats_chance
    assert training_photos(tmp_path) == corpus.photos(tiny.train)


def test_an_unknown_device_is_refused(tmp_path):
    with pytest.raises(SartorError, match="device 'tpu'"):
        fit_slotted(planted.corpus(), tmp_path, planted.LAYOUT, device="tpu")
