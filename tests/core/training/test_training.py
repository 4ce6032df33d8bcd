"""Each script, end to end on tiny models."""

import numpy as np
import pytest

import examples
from core.answering.evidence import Investigator
from core.evaluation.exams import load_exam
from core.evaluation.scratch import temporary_scratch
from core.evaluation.sitting import sit
from core.inference.hub import fetch
from core.inference.networks import JudgeNetwork, ReaderNetwork
from core.inference.runtimes import pad, torch_runtime
from core.retrieval.judge import prompt
from core.settings import Settings
from core.training import confidence, judge, reader
from core.training.mining import locate, mine

EXAM = load_exam(examples.FOLDER, 1)


@pytest.fixture(scope="module")
def mined(tiny):
    return list(mine(Settings(**tiny), [examples.FOLDER]))


def outputs(kind, name, encode):
    network = kind(fetch(str(name)))
    return torch_runtime(network, "cpu")(pad(encode(network.tokenizer.backend_tokenizer), 0))


def test_mining_finds_each_quote_and_keeps_it_from_the_near_misses(mined):
    for each in mined:
        assert bool(each.right) == bool(each.item.answers)
        assert each.right is None or locate(each.item.answers[0], each.right)
        assert not any(answer in hit.text for hit in each.wrong for answer in each.item.answers)


def test_a_saved_judge_has_learnt_to_prefer_the_right_sentence(tiny, mined, tmp_path, monkeypatch):
    monkeypatch.setattr(judge, "LEARNING_RATE", 0.01)
    lesson = mined[0]
    prompts = [prompt(lesson.question, hit) for hit in (lesson.right, *lesson.wrong)]
    judge.train([lesson] * 8, tiny["judge"], epochs=60, seed=0).save(tmp_path)
    assert outputs(JudgeNetwork, tmp_path, lambda words: words.encode_batch(prompts)).argmax() == 0


def test_the_reader_is_taught_the_quotes_own_tokens(tiny, mined, tmp_path):
    trainee = reader.train(mined, EXAM, tiny["reader"], epochs=5, seed=0)
    trainee.save(tmp_path)
    lesson, *_ = reader.everyday_lessons(mined[0], trainee.tokenizer, reader.random.Random(0))
    first, last = lesson.edges
    assert lesson.window.tokens[first : last + 1] == ["2", "##4", "days"]
    before, after = (
        outputs(ReaderNetwork, m, lambda _: [lesson.window]) for m in (tiny["reader"], tmp_path)
    )
    assert not np.allclose(before, after)


def test_fitted_weights_can_learn_a_small_exam(settings, monkeypatch):
    monkeypatch.setattr(confidence, "STEPS", 300)
    with temporary_scratch(settings) as scratch:
        investigator = Investigator(scratch.settings, scratch.database)
        scripts = list(sit(EXAM, scratch, investigator))
    rater = confidence.fit([confidence.Example.of("x", s) for s in scripts], investigator.models)
    marks = [script.marked(rater, threshold=0.5) for script in scripts]
    assert any(mark.is_right for mark in marks)
    assert all(mark.is_right == mark.had_right_candidate for mark in marks)
