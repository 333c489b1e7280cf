from dataclasses import replace

import numpy as np
import pytest

from sartor import SartorError, load_model
from sartor.features import ABSENT, Rack
from sartor.graders.folder import training_photos
from sartor.training.negatives import Pools
from sartor.training.pairwise import fit_pairwise
from sartor.training.validation import auc
from tests import planted


def worn(corpus):
    return corpus.outfits[corpus.outfits != ABSENT]


def test_it_learns_the_planted_rule_in_both_features():
    corpus, (grader, validation) = planted.corpus(), planted.model("pairwise")
    pools = Pools(corpus.rack.items, corpus.valid)
    outfits, real = pools.samples(corpus.valid, np.random.default_rng(0))
    grades = grader.grade(grader.encode(corpus.rack.features), outfits)
    colors, shape = np.nansum(grades.influences, axis=1).T
    assert validation.auc > 0.95
    assert auc(colors, real) > 0.9
    assert auc(shape, real) > 0.75


def test_a_typical_item_of_each_part_has_no_influence():
    corpus, (grader, _) = planted.corpus(), planted.model("pairwise")
    encoded = grader.encode(corpus.rack.features).take(worn(corpus))
    for part in np.unique(encoded.parts):
        vectors = encoded.vectors[encoded.parts == part]
        assert np.abs(vectors.mean(axis=0)).max() < 1e-4 < vectors.std()


def test_scores_are_calibrated_to_even_odds():
    corpus, (grader, _) = planted.corpus(), planted.model("pairwise")
    pools = Pools(corpus.rack.items, corpus.outfits)
    outfits, _ = pools.samples(corpus.outfits, np.random.default_rng(1), negatives=1)
    logits = grader.logits(grader.encode(corpus.rack.features), outfits)
    assert np.mean(1 / (1 + np.exp(-logits))) == pytest.approx(0.5, abs=0.03)


def test_percentiles_of_random_outfits_are_spread_evenly():
    corpus, (grader, _) = planted.corpus(), planted.model("pairwise")
    encoded = grader.encode(corpus.rack.features)
    pools = Pools(corpus.rack.items, corpus.outfits)
    outfits = pools.negatives(corpus.outfits, np.random.default_rng(0))
    percentiles = [
        grader.percentile(encoded.parts[outfit[outfit != ABSENT]], logit)
        for outfit, logit in zip(outfits, grader.logits(encoded, outfits), strict=True)
    ]
    assert np.percentile(percentiles, [25, 50, 75]) == pytest.approx([25, 50, 75], abs=8)


def test_the_same_seed_gives_the_same_files(tmp_path):
    for name in "ab":
        fit_pairwise(planted.corpus(), tmp_path / name, seed=3)
    for path in (tmp_path / "a").iterdir():
        assert path.read_bytes() == (tmp_path / "b" / path.name).read_bytes()


def test_outfits_without_a_rule_do_not_beat_chance(tmp_path):
    corpus = planted.corpus()
    order = np.random.default_rng(0).permutation(len(corpus.rack))
    features = replace(corpus.rack.features.take(order), parts=corpus.rack.features.parts)
    shuffled = replace(corpus, rack=Rack(corpus.rack.items, features))
    assert not fit_pairwise(shuffled, tmp_path).beats_chance


def test_a_few_outfits_go_further_from_a_trained_model(tmp_path):
    corpus = planted.corpus()
    fit_pairwise(replace(corpus, valid=corpus.valid[:0]), tmp_path / "parent")
    few = replace(corpus, train=corpus.valid[:15], valid=corpus.valid[15:20])
    fit_pairwise(few, tmp_path / "scratch")
    fit_pairwise(few, tmp_path / "child", start_from=load_model(tmp_path / "parent"))

    unseen = corpus.valid[20:]
    outfits, real = Pools(corpus.rack.items, unseen).samples(unseen, np.random.default_rng(0))
    scratch, child = (
        auc(grader.logits(grader.encode(corpus.rack.features), outfits), real)
        for grader in (load_model(tmp_path / "scratch"), load_model(tmp_path / "child"))
    )
    assert child > scratch
    assert training_photos(tmp_path / "child") > training_photos(tmp_path / "parent")


def test_one_outfit_is_refused(tmp_path):
    corpus = planted.corpus()
    with pytest.raises(SartorError, match="too few"):
        fit_pairwise(replace(corpus, train=corpus.train[:1], valid=corpus.valid[:0]), tmp_path)
