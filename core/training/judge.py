"""Teach the judge to tell answers from near misses.

python -m core.training.judge OUTPUT EXAM...
"""

import random
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from core.inference.networks import JudgeNetwork
from core.retrieval.judge import prompt
from core.settings import load_settings
from core.training.adapters import Trainee, command_line
from core.training.mining import Mined, mine

BASE_MODEL = "google/flan-t5-base"
# The lowest layers stay as they are, which shortens each backward pass.
ADAPTED = r".*(encoder\.block\.([3-9]|1\d)\.|decoder).*\.(q|v|o|wo)"
LEARNING_RATE = 5e-4
QUESTIONS_PER_STEP = 8
NEAR_MISSES = 3


@dataclass(frozen=True)
class Lesson:
    prompts: list[str]
    first_is_right: bool

    @classmethod
    def draw(cls, mined: Mined, dice: random.Random) -> "Lesson":
        """The right sentence and a few near misses, most often the retriever's favourites."""
        ranks = sorted(range(len(mined.wrong)), key=lambda r: dice.expovariate((r + 1) ** -1.5))
        hits = [mined.right, *(mined.wrong[rank] for rank in ranks[:NEAR_MISSES])]
        return cls([prompt(mined.question, hit) for hit in hits if hit], mined.right is not None)

    def loss(self, logits: Tensor) -> Tensor:
        """Pick the right sentence, or "none", whose logit is zero; and judge each alone."""
        choices = torch.cat([logits, logits.new_zeros(1)]).log_softmax(0)
        labels = torch.zeros_like(logits)
        labels[0] = self.first_is_right
        each = binary_cross_entropy_with_logits(logits, labels, reduction="sum")
        return each / 2 - choices[0 if self.first_is_right else -1]


def train(mined: list[Mined], base: str, epochs: int, seed: int) -> Trainee:
    trainee, dice = Trainee(JudgeNetwork, base, ADAPTED, seed), random.Random(seed)
    course = [each for each in mined if each.wrong]
    lessons = [
        Lesson.draw(m, dice) for _ in range(epochs) for m in dice.sample(course, len(course))
    ]

    def loss_of(start: int) -> Tensor:
        step = lessons[start : start + QUESTIONS_PER_STEP]
        prompts = [text for lesson in step for text in lesson.prompts]
        logits = torch.stack(trainee.outputs(trainee.tokenizer.encode_batch(prompts)))
        groups = logits.split([len(lesson.prompts) for lesson in step])
        return torch.stack(list(map(Lesson.loss, step, groups))).mean()

    trainee.train(range(0, len(lessons), QUESTIONS_PER_STEP), loss_of, LEARNING_RATE)
    return trainee


def main() -> None:
    options = command_line(__doc__, BASE_MODEL).parse_args()
    mined = list(mine(load_settings(), options.exams))
    train(mined, options.base, options.epochs, options.seed).save(options.output)


if __name__ == "__main__":
    main()
