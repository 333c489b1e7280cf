import pytest

from sartor.catalog.sources.questions import FillInTheBlank, Questions, read_questions
from sartor.errors import SartorError


def test_a_folder_or_its_parent_gives_the_kinds_that_it_has(write, tmp_path):
    write('{"items": ["a"], "choices": ["b", "c"], "answer": 1}', "test/fitb.jsonl")
    expected = Questions(fitb=(FillInTheBlank(("a",), ("b", "c"), 1),))
    assert read_questions(tmp_path) == read_questions(tmp_path / "test") == expected
    with pytest.raises(SartorError, match="no questions"):
        read_questions(tmp_path, "valid")


def test_an_answer_out_of_range_is_refused(write, tmp_path):
    write('{"items": ["a", "b"], "misfit": 2}', "misfit.jsonl")
    with pytest.raises(SartorError, match=r"line 1.*from 0 to 1"):
        read_questions(tmp_path)


def test_the_mango_questions_are_read_whole(data):
    questions = read_questions(data / "mango/questions")
    assert sum(question.label for question in questions.compatibility) == 832
    assert len(questions.compatibility) == 3 * 832
    assert questions.misfit
