"""Teach the reader everyday questions and the right size of quote.

python -m core.training.reader OUTPUT EXAM... --rehearse SQUAD_FILE

On questions from the SQuAD-format file it is held to its own earlier outputs (Li and Hoiem 2016),
so that it keeps what it knew, such as when a question only looks answerable.
"""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import torch
from tokenizers import Encoding, Tokenizer
from torch import Tensor
from torch.nn.functional import kl_div

from core.documents.context import subject
from core.documents.sentences import Extent, split_sentences
from core.evaluation.exams import Exam, load_exam
from core.inference.networks import ReaderNetwork
from core.reading.windows import tokens_from, windows
from core.retrieval.retriever import Hit
from core.settings import load_settings
from core.training.adapters import Trainee, command_line
from core.training.mining import Mined, locate, mine

BASE_MODEL = "deepset/tinyroberta-squad2"
ADAPTED = r".*encoder\.layer.*\.(query|value|dense)"
LEARNING_RATE = 4e-4
WINDOW_TOKENS = 320
WINDOWS_PER_STEP = 16
STEPS_PER_POOL = 8  # a pool is sorted by length, so that a step needs little padding
REHEARSALS_PER_QUESTION = 0.6


@dataclass(frozen=True)
class Lesson:
    window: Encoding
    edges: tuple[int, int] | None  # first and last token; (0, 0) is "not here"; None is a rehearsal


def everyday_lessons(mined: Mined, tokenizer: Tokenizer, dice: random.Random) -> Iterator[Lesson]:
    """As the reader will meet them: whole passages, and sometimes a sentence alone."""

    def lesson(hit: Hit, alone: bool, answer: Extent | None) -> Iterator[Lesson]:
        passage = hit.source.passage
        part = hit.extent if alone else Extent(0, len(passage.text))
        lead = f"{subject(hit.source.document, passage)}: "
        [window, *_] = windows(
            tokenizer, mined.question, lead + part.of(passage.text), WINDOW_TOKENS
        )
        shift = len(lead) - part.start
        if answer is None:
            yield Lesson(window, (0, 0))
        elif answer.start >= part.start and (last := tokens_from(window, answer.end + shift - 1)):
            yield Lesson(window, (tokens_from(window, answer.start + shift)[0], last[0]))

    if mined.right and (answer := locate(mined.item.answers[0], mined.right)):
        yield from lesson(mined.right, False, answer)
        if dice.random() < 0.5:
            yield from lesson(mined.right, True, answer)
    elsewhere = [hit for hit in mined.wrong if hit.source.id not in mined.answering_passages]
    if elsewhere and (mined.right is None or dice.random() < 0.5):
        yield from lesson(elsewhere[0], False, None)
    if mined.wrong and dice.random() < 0.5:
        yield from lesson(dice.choice(mined.wrong[:3]), True, None)


def rehearsals(
    exam: Exam, count: int, tokenizer: Tokenizer, dice: random.Random
) -> Iterator[Lesson]:
    """A question with most of its paragraph, so that the answer is sometimes missing."""
    texts = {file.name: file.content.decode() for file in exam.documents}
    for item in dice.choices([item for item in exam.items if item.answers], k=count):
        asked = set(item.question.lower().split())
        holding = [p for p in texts[item.doc or ""].split("\n\n") if item.answers[0] in p] or [""]
        text = max(holding, key=lambda paragraph: len(asked & set(paragraph.lower().split())))
        kept = [s.of(text) for s in split_sentences(text) if dice.random() < 0.7]
        context = f"{Path(item.doc or '').stem.replace('_', ' ')}: {' '.join(kept)}"
        yield Lesson(windows(tokenizer, item.question, context, WINDOW_TOKENS)[0], None)


def train(mined: list[Mined], rehearse: Exam, base: str, epochs: int, seed: int) -> Trainee:
    trainee, dice = Trainee(ReaderNetwork, base, ADAPTED, seed), random.Random(seed)
    steps: list[list[Lesson]] = []
    for _ in range(epochs):
        lessons = [lesson for m in mined for lesson in everyday_lessons(m, trainee.tokenizer, dice)]
        count = round(REHEARSALS_PER_QUESTION * len(mined))
        steps += _steps([*lessons, *rehearsals(rehearse, count, trainee.tokenizer, dice)], dice)

    def log_likelihoods(lessons: list[Lesson]) -> list[Tensor]:
        outputs = trainee.outputs([lesson.window for lesson in lessons])
        return [
            out[: len(x.window)].log_softmax(0) for x, out in zip(lessons, outputs, strict=True)
        ]

    def loss_of(step: list[Lesson]) -> Tensor:
        with torch.no_grad(), trainee.network.model.disable_adapter():
            earlier = iter(log_likelihoods([lesson for lesson in step if lesson.edges is None]))
        losses = []
        for lesson, now in zip(step, log_likelihoods(step), strict=True):
            if lesson.edges is None:
                losses.append(kl_div(now, next(earlier), reduction="sum", log_target=True))
            else:
                losses.append(-now[lesson.edges, (0, 1)].sum())
        return torch.stack(losses).mean()

    trainee.train(steps, loss_of, LEARNING_RATE)
    return trainee


def _steps(lessons: list[Lesson], dice: random.Random) -> list[list[Lesson]]:
    dice.shuffle(lessons)
    steps = []
    for start in range(0, len(lessons), size := WINDOWS_PER_STEP * STEPS_PER_POOL):
        pool = sorted(lessons[start : start + size], key=lambda lesson: len(lesson.window))
        steps += [pool[i : i + WINDOWS_PER_STEP] for i in range(0, len(pool), WINDOWS_PER_STEP)]
    return dice.sample(steps, len(steps))


def main() -> None:
    parser = command_line(__doc__, BASE_MODEL)
    parser.add_argument("--rehearse", type=Path, required=True)
    options, settings = parser.parse_args(), load_settings()
    rehearse = load_exam(options.rehearse, settings.max_file_mb)
    mined = list(mine(settings, options.exams))
    train(mined, rehearse, options.base, options.epochs, options.seed).save(options.output)


if __name__ == "__main__":
    main()
