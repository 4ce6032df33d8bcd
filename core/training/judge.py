"""Teach the judge everyday questions and near misses, as a LoRA adapter (Hu et al. 2021).

python -m core.training.judge OUTPUT EXAM...
"""

import argparse
import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from peft import LoraConfig, get_peft_model
from torch import Tensor
from tqdm import tqdm
from transformers import get_linear_schedule_with_warmup

from core.documents.context import statement
from core.evaluation.exams import Item, load_exam
from core.evaluation.metrics import f1, plain_words
from core.evaluation.scratch import temporary_scratch
from core.inference.hub import fetch
from core.inference.model import batches_by_length
from core.inference.networks import JudgeNetwork
from core.inference.runtimes import pad
from core.retrieval.judge import prompt
from core.retrieval.retriever import Hit, Retriever
from core.settings import Settings, load_settings

BASE_MODEL = "google/flan-t5-base"
# The lowest layers stay as they are, which saves a third of each backward pass.
ADAPTED = r".*(encoder\.block\.([3-9]|1\d)\.|decoder).*\.(q|v|o|wo)"
RANK = 16
LEARNING_RATE = 5e-4
QUESTIONS_PER_STEP = 8
RIVALS = 10  # near misses come from this many of the retriever's best sentences
NEAR_MISSES = 3


@dataclass(frozen=True)
class Lesson:
    """One question's prompts."""

    right: str | None
    wrong: list[str]  # the retriever's favourite first

    def draw(self, dice: random.Random) -> "Lesson":
        """Keep a few near misses, most often the favourites."""
        order = sorted(
            range(len(self.wrong)), key=lambda rank: dice.expovariate(1 / (rank + 1) ** 1.5)
        )
        return Lesson(self.right, [self.wrong[rank] for rank in order[:NEAR_MISSES]])

    @property
    def prompts(self) -> list[str]:
        return [self.right, *self.wrong] if self.right else self.wrong


def lessons(settings: Settings, exams: list[Path]) -> Iterator[Lesson]:
    with temporary_scratch(settings) as scratch:
        retriever = Retriever(scratch.settings, scratch.database, scratch.embedder)
        for path in tqdm(exams, "Finding near misses"):
            exam = load_exam(path, settings.max_file_mb)
            collection_id = scratch.index(exam.name, exam.documents)
            for item in exam.items:
                query, hits = retriever.search(collection_id, item.question)
                touching = [hit for hit in hits if _touches_answer(hit, item)]
                best = max(touching, key=lambda hit: _fit(hit, item), default=None)
                wrong = [prompt(query.text, hit) for hit in hits[:RIVALS] if hit not in touching]
                if wrong:
                    yield Lesson(prompt(query.text, best) if best else None, wrong)


def _statement(hit: Hit) -> str:
    return statement(hit.source.passage, hit.index).of(hit.source.passage.text)


def _touches_answer(hit: Hit, item: Item) -> bool:
    """Whether it holds a gold quote, or is part of one."""
    said, sentence, *golds = (
        f" {' '.join(plain_words(text))} " for text in (_statement(hit), hit.text, *item.answers)
    )
    return any(gold in said or sentence in gold for gold in golds)


def _fit(hit: Hit, item: Item) -> float:
    """A table's cell says little of its row, so there the retriever's order decides."""
    return 0.3 if hit.source.passage.is_row else max(f1(_statement(hit), a) for a in item.answers)


def loss_of(logits: Tensor, has_answer: bool) -> Tensor:
    """Pick the right sentence, or "none", whose logit is fixed at zero; and judge each alone."""
    choices = torch.cat([logits, logits.new_zeros(1)])
    labels = torch.zeros_like(logits)
    labels[0] = has_answer
    each = torch.nn.functional.binary_cross_entropy_with_logits(logits, labels, reduction="sum")
    return -choices.log_softmax(0)[0 if has_answer else -1] + each / 2


def _logits(network: JudgeNetwork, prompts: list[str], device: str) -> Tensor:
    encodings = network.tokenizer.backend_tokenizer.encode_batch(prompts)
    batches = list(batches_by_length([len(encoding) for encoding in encodings], tokens=4096))
    outputs = []
    for batch in batches:
        arrays = pad([encodings[index] for index in batch], network.tokenizer.pad_token_id)
        with torch.autocast(device, torch.bfloat16):
            outputs.append(network(*(torch.from_numpy(a).to(device) for a in arrays.values())))
    return torch.cat(outputs).float()[np.argsort(np.concatenate(batches))]


def train(course: list[Lesson], output: Path, base: str, epochs: int, seed: int) -> None:
    torch.manual_seed(seed)
    dice = random.Random(seed)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    network = JudgeNetwork(fetch(base)).to(device, torch.bfloat16)
    adapter = LoraConfig(r=RANK, lora_alpha=2 * RANK, target_modules=ADAPTED)
    network.model = get_peft_model(network.model, adapter)
    weights = [weight for weight in network.parameters() if weight.requires_grad]

    drawn = [each.draw(dice) for _ in range(epochs) for each in dice.sample(course, len(course))]
    starts = range(0, len(drawn), QUESTIONS_PER_STEP)
    optimizer = torch.optim.AdamW(weights, LEARNING_RATE, fused=True)
    schedule = get_linear_schedule_with_warmup(optimizer, len(starts) // 25, len(starts))
    losses = []
    for start in (progress := tqdm(starts, "Training", mininterval=10)):
        step = drawn[start : start + QUESTIONS_PER_STEP]
        logits = _logits(network, [text for lesson in step for text in lesson.prompts], device)
        groups = zip(logits.split([len(lesson.prompts) for lesson in step]), step, strict=True)
        loss = torch.stack(
            [loss_of(its, lesson.right is not None) for its, lesson in groups]
        ).mean()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        losses.append(loss.item())
        progress.set_postfix(loss=np.mean(losses[-50:]), refresh=False)

    network.model.peft_config["default"].base_model_name_or_path = base  # not our cache's path
    network.model.half().save_pretrained(output, save_embedding_layers=False)
    (output / "README.md").unlink()  # PEFT's blank model card


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("exams", type=Path, nargs="+")
    parser.add_argument("--base", default=BASE_MODEL)
    parser.add_argument("--epochs", type=int, default=1)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    course = list(lessons(load_settings(), options.exams))
    train(course, options.output, options.base, options.epochs, options.seed)


if __name__ == "__main__":
    main()
