"""`train`, `evaluate` and `reproduce`, from the command line, on a few real outfits."""

import csv
import json
import re
from dataclasses import replace
from types import SimpleNamespace

import pytest

import sartor
from sartor.catalog.sources.outfits import read_outfits
from sartor.training import paper

SIZES = {"train": 14, "valid": 4, "test": 6}


def write_outfits(path, outfits):
    lines = (f"{name},{item},{split or ''}\n" for name, items, split in outfits for item in items)
    path.write_text("outfit,item,split\n" + "".join(lines))
    return path


def write_lines(path, *lines):
    path.write_text("".join(f"{json.dumps(line)}\n" for line in lines))


@pytest.fixture(scope="module", autouse=True)
def _brief():
    with pytest.MonkeyPatch.context() as patch:
        for name in ("PAPER_SCHEDULE", "BASELINE_SCHEDULE"):
            patch.setattr(paper, name, replace(getattr(paper, name), epochs=1))
        patch.setattr("sartor.evaluation.metrics.RESAMPLES", 20)
        yield


@pytest.fixture(scope="module")
def study(data, tmp_path_factory, _brief):
    """One finished `reproduce`. Every title is markup, which the report must keep as text."""
    folder, every = tmp_path_factory.mktemp("study"), read_outfits(data / "mango/outfits.csv")
    outfits = [
        (row.name, row.items, split)
        for split, size in SIZES.items()
        for row in [row for row in every if row.split == split][:size]
    ]
    worn = {item for _, items, _ in outfits for item in items}
    with (data / "mango/items.csv").open() as source, (folder / "items.csv").open("w") as target:
        rows = [row for row in csv.DictReader(source) if row["id"] in worn]
        csv.writer(target).writerows(
            [["id", "image", "part", "group", "title"]]
            + [[r["id"], data / "mango" / r["image"], r["part"], r["group"], '"><b>'] for r in rows]
        )
    file, out = write_outfits(folder / "outfits.csv", outfits), folder / "out"
    with pytest.warns(UserWarning, match="no better than chance"):
        result = sartor.reproduce(folder / "items.csv", file, out=out, bases=2)
    return SimpleNamespace(
        result=result,
        out=out,
        outfits=outfits,
        file=file,
        catalog=out / "catalog",
        test=[items for _, items, split in outfits if split == "test"],
        model=("--model", out / "models/paper", "--bases", 1),
    )


def test_reproduce_measures_each_variant_on_what_it_can_explain(study):
    results = json.loads((study.out / "results.json").read_text())
    assert results == study.result.to_dict()
    explained = {
        name: [kind for kind, found in one["flaw"].items() if found is not None]
        for name, one in results.items()
    }
    assert explained == {
        "paper": ["item", "shape", "colors"],
        "colors": ["item", "colors"],
        "shape": ["item", "shape"],
        "baseline": [],
    }
    assert results["baseline"]["recipe"]["view"] == "photo"
    for one in results.values():
        figures = [one["compatibility"][key] for key in ("auc", "accuracy", "f1", "ece")]
        assert all(0 <= figure <= 1 for figure in [*figures, one["fitb"], one["misfit"]])
        assert {"valid", "test"} < set(one["calibration"])


def test_the_report_needs_no_other_file_and_keeps_titles_as_text(study):
    page = study.result.report.read_text()
    assert {link[:1] for link in re.findall(r'(?:src|href)="([^"]*)"', page)} == {"d", "#"}
    assert page.count("data:image/svg+xml") == 3 * 3 + 2
    assert "&lt;b&gt;" in page
    assert "<b>" not in page


def test_reproduce_again_trains_only_what_is_missing_or_has_other_inputs(study, monkeypatch):
    def trained(**options):
        """The model that a run would train first."""
        with pytest.raises(InterruptedError) as stop:
            sartor.reproduce(study.catalog, out=study.out, **{"outfits": study.file} | options)
        return stop.value.args[0].name

    def interrupt(corpus, out, *_, **__):
        raise InterruptedError(out)

    monkeypatch.setattr(paper, "fit_slotted", interrupt)
    (study.out / "models/colors/inputs.sha256").unlink()
    assert trained(bases=1) == "colors"
    assert trained(seed=1) == "paper"
    assert trained(outfits=write_outfits(study.out / "fewer.csv", study.outfits[1:])) == "paper"


def test_a_trained_model_explains_photos(study, run, data):
    ids, model = study.test[0], study.out / "models/paper"
    items = sartor.Catalog(study.catalog).get(ids)
    photos = [f"{item.part}={data}/mango/images/{item.id}.jpg" for item in items]
    _, out, _ = run("explain", *photos, "--model", model, "--json")
    explanation = json.loads(out)
    assert explanation["base"] is explanation["pairs"] is None
    assert explanation["weakest"] is not None
    stored = sartor.explain(ids, catalog=study.catalog, model=model)
    assert explanation["logit"] == pytest.approx(stored.logit, abs=1e-4)


def test_the_order_of_the_files_lines_does_not_change_the_model(study, run, tmp_path):
    backwards = [(name, items[::-1], split) for name, items, split in study.outfits[::-1]]
    file = write_outfits(tmp_path / "outfits.csv", backwards)
    options = "--out", tmp_path / "m", "--method", "Paper", "--json"
    _, out, warning = run("train", study.catalog, file, *options)
    assert "no better than chance" in warning
    assert json.loads(out)["outfits"] == SIZES
    weights = (
        folder / "model.safetensors" for folder in (tmp_path / "m", study.out / "models/paper")
    )
    assert len({path.read_bytes() for path in weights}) == 1


@pytest.mark.filterwarnings("ignore:The model")
def test_outfits_without_splits_are_split_alike_by_train_and_evaluate(study, tmp_path):
    unsplit = [(name, (*items, "lost"), None) for name, items, _ in study.outfits]
    file = write_outfits(tmp_path / "outfits.csv", unsplit)
    with pytest.warns(UserWarning, match="such as 'lost'"):
        training = sartor.train(study.catalog, file, out=tmp_path / "m", method="paper", seed=1)
    with pytest.warns(UserWarning, match="such as 'lost'"):
        evaluation = sartor.evaluate(study.catalog, file, model=training.folder, bases=1, seed=2)
    assert (evaluation.outfits, evaluation.overlap) == (training.splits["test"], 0)


def test_a_missing_validation_split_is_taken_from_training(study, run, tmp_path):
    file = write_outfits(tmp_path / "a.csv", [(n, i, "train") for n, i, _ in study.outfits])
    _, out, _ = run(
        "train", study.catalog, file, "--out", tmp_path / "m", "--method", "paper", "--json"
    )
    splits = json.loads(out)["outfits"]
    assert splits["valid"] > splits["test"] == 0
    arguments = "evaluate", study.catalog, file, "--model", tmp_path / "m", "--bases", 1
    assert "no test outfits" in run(*arguments)[2]
    results = json.loads(run(*arguments, "--split", "valid", "--json")[1])
    assert (results["outfits"], results["overlap"]) == (splits["valid"], 0)


def test_test_items_that_the_model_was_trained_on_are_refused(study, run, tmp_path):
    leaked = write_outfits(tmp_path / "a.csv", [(n, i, "test") for n, i, _ in study.outfits[:4]])
    status, _, error = run("evaluate", study.catalog, leaked, *study.model)
    assert status == 2
    assert "trained on" in error
    status, out, _ = run("evaluate", study.catalog, leaked, *study.model, "--allow-overlap")
    assert status == 0
    assert "It was trained on" in out


def test_an_overlap_that_the_stated_splits_have_is_accepted_and_reported(study, run, tmp_path):
    file = write_outfits(tmp_path / "a.csv", [*study.outfits, ("x", study.outfits[0][1], "test")])
    _, out, _ = run("evaluate", study.catalog, file, *study.model, "--json")
    assert json.loads(out)["overlap"] == len(study.outfits[0][1])


def test_stated_questions_are_asked_skipped_or_checked_for_overlap(study, run, tmp_path):
    arguments = "evaluate", study.catalog, study.file, *study.model, "--questions", tmp_path
    first, *rest = study.test[0]
    blank = {"items": rest, "choices": [study.test[-1][-1], first], "answer": 1}
    write_lines(tmp_path / "fitb.jsonl", blank, blank | {"items": ["lost"]})
    _, out, warning = run(*arguments, "--json")
    assert "were skipped" in warning
    results = json.loads(out)
    assert results["questions"] == {
        "generated": ["compatibility", "misfit"],
        "skipped": {"compatibility": 0, "fitb": 1, "misfit": 0},
    }
    assert (results["scores"]["fitb"]["count"], results["scores"]["fitb"]["chance"]) == (1, 0.5)
    write_lines(tmp_path / "fitb.jsonl", blank | {"items": ["lost"]})
    assert "Index their items" in run(*arguments)[2]
    write_lines(tmp_path / "fitb.jsonl", blank | {"items": study.outfits[0][1]})
    assert "trained on" in run(*arguments)[2]


def test_a_report_is_written_only_to_a_page(study, run, tmp_path):
    arguments = "evaluate", study.catalog, study.file, *study.model, "--html"
    outfits = study.file.read_bytes()
    assert run(*arguments, study.file)[0] == 2
    assert study.file.read_bytes() == outfits
    assert run(*arguments, tmp_path / "new/report.html")[0] == 0
    assert "Flaw detection" in (tmp_path / "new/report.html").read_text()


def test_the_default_method_can_start_from_the_shipped_model_and_be_evaluated(study, run, tmp_path):
    model = tmp_path / "m"
    _, out, _ = run("train", study.catalog, study.file, "--out", model, "--start-from", "shipped")
    assert "a pairwise model" in out
    options = "--model", model, "--bases", 1, "--allow-overlap"
    _, out, _ = run("evaluate", study.catalog, study.file, *options)
    assert f"on {SIZES['test']} test outfits" in out
    assert "no validation outfits that it has not learned" in " ".join(out.split())
    assert "Flaws found, by part" in out


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--method", "magic"], "pairwise, paper, baseline"),
        (["--only", "colors"], "--method paper"),
        (["--method", "paper", "--start-from", "shipped"], "--start-from"),
        (["--start-from", "shipped", "--backbone", "other/net"], "not other/net"),
        (["--seed", "-1"], "--seed is -1"),
    ],
)
def test_options_that_cannot_work_are_refused_before_any_work(run, tmp_path, options, message):
    status, _, error = run("train", "catalog", "outfits.csv", "--out", tmp_path / "m", *options)
    assert status == 2
    assert message in error


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda rows: [(n, i, None) for n, i, _ in rows[:1]] + rows[1:], "1 of the 24 outfits"),
        (lambda rows: [(n, ("a", "b"), s) for n, _, s in rows], "lacks ids such as 'a'"),
        (lambda rows: rows[-2:], "no train outfits"),
    ],
)
def test_outfits_that_cannot_be_used_are_refused(study, run, tmp_path, change, message):
    file = write_outfits(tmp_path / "outfits.csv", change(study.outfits))
    status, _, error = run("train", study.catalog, file, "--out", tmp_path / "m")
    assert status == 2
    assert message in error
