"""Fit confidence weights for the models in the settings, and score them on exams left out.

python -m core.training.confidence OUTPUT.json EXAM...
"""

import argparse
import json
import zlib
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy
from tqdm import tqdm

from core.answering.candidates import candidates
from core.answering.confidence import FittedRater
from core.answering.evidence import Investigator
from core.answering.features import Features, describe
from core.evaluation.exams import load_exam
from core.evaluation.figures import figures
from core.evaluation.marking import Mark
from core.evaluation.metrics import f1, is_right
from core.evaluation.scratch import temporary_scratch
from core.evaluation.sitting import Script, sit
from core.inference.manifest import Role
from core.settings import THRESHOLDS, load_settings

MEMBERS = 4  # networks whose logits are averaged
HIDDEN_UNITS = 24
STEPS = 1200
BATCH = 512
LEARNING_RATE = 0.01
WEIGHT_DECAY = 0.5
FOLDS_BY_DOCUMENT = 4
FEATURE_PREFIXES = {Role.EMBEDDER: "cosine", Role.JUDGE: "odds"}


@dataclass(frozen=True)
class Example:
    exam: str
    script: Script
    rows: list[Features]
    targets: list[tuple[float, float]]  # whether each candidate is right, and how near the ideal

    @classmethod
    def of(cls, exam: str, script: Script) -> "Example":
        found, golds = candidates(script.evidence), script.item.answers
        ideal = min(golds, key=len, default="")
        targets = [(float(is_right(each.text, golds)), f1(each.text, ideal)) for each in found]
        return cls(exam, script, describe(script.evidence, found), targets)


def fit(examples: list[Example], models: Mapping[Role, str]) -> FittedRater:
    examples = [example for example in examples if example.rows]
    unused = tuple(prefix for role, prefix in FEATURE_PREFIXES.items() if role not in models)
    names = [name for name in examples[0].rows[0] if not name.startswith(unused)]
    inputs = torch.tensor([[row[n] for n in names] for e in examples for row in e.rows]).float()
    targets = torch.tensor([target for example in examples for target in example.targets])
    mean, spread = inputs.mean(0), inputs.std(0).clamp(min=0.1)
    torch.manual_seed(0)
    members = [_train((inputs - mean) / spread, targets) for _ in range(MEMBERS)]

    # Side by side the members are one network, and the scaling folds into its first layer.
    hidden = torch.cat([first.weight for first, _ in members]) / spread
    hidden_bias = torch.cat([first.bias for first, _ in members]) - hidden @ mean
    output = torch.cat([second.weight for _, second in members], dim=1) / MEMBERS
    output_bias = torch.stack([second.bias for _, second in members]).mean(0)
    return FittedRater(
        models=dict(models),
        features=names,
        hidden=_rows(hidden, hidden_bias),
        output=_rows(output, output_bias),
    )


def _train(inputs: Tensor, targets: Tensor) -> tuple[nn.Linear, nn.Linear]:
    first, second = nn.Linear(inputs.shape[1], HIDDEN_UNITS), nn.Linear(HIDDEN_UNITS, 2)
    network = nn.Sequential(first, nn.Tanh(), second)
    optimizer = torch.optim.AdamW(
        network.parameters(), LEARNING_RATE, weight_decay=WEIGHT_DECAY, fused=True
    )
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, STEPS)
    for batch in torch.randint(len(inputs), (STEPS, BATCH)):
        optimizer.zero_grad()
        cross_entropy(network(inputs[batch]), targets[batch]).backward()
        optimizer.step()
        schedule.step()
    return first, second


def _rows(weight: Tensor, bias: Tensor) -> list[list[float]]:
    return [[round(x, 5) for x in row] for row in torch.vstack([weight.T, bias]).tolist()]


def held_out(
    examples: list[Example], models: Mapping[Role, str], by_document: list[str]
) -> dict[str, list[Mark]]:
    """Each exam's marks under weights that never saw it, or never saw those of its documents."""

    def fold(example: Example) -> tuple[str, int]:
        number = zlib.crc32((example.script.item.doc or "").encode()) % FOLDS_BY_DOCUMENT
        return example.exam, number if example.exam in by_document else 0

    marks = defaultdict(list)
    for left_out in tqdm(dict.fromkeys(map(fold, examples)), "Scoring"):
        rater = fit([example for example in examples if fold(example) != left_out], models)
        for example in (example for example in examples if fold(example) == left_out):
            marks[example.exam].append(example.script.marked(rater, threshold=0))
    return marks


def print_levels(marks: dict[str, list[Mark]]) -> None:
    pooled = [mark for its in marks.values() for mark in its]
    for level, threshold in THRESHOLDS.items():
        for exam, its in (marks | {"pooled": pooled}).items():
            kept = [m if m.confidence >= threshold else replace(m, answer=None) for m in its]
            print(json.dumps({"level": level, "exam": exam} | figures(kept)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("exams", type=Path, nargs="+")
    parser.add_argument(
        "--by-document", nargs="*", default=[], help="exams to leave out in parts, not whole"
    )
    parser.add_argument("--any-embedder", action="store_true", help="don't tie the weights to one")
    options = parser.parse_args()

    settings, examples = load_settings(), []
    with temporary_scratch(settings) as scratch:
        investigator = Investigator(scratch.settings, scratch.database)
        for exam in (load_exam(path, settings.max_file_mb) for path in options.exams):
            scripts = tqdm(sit(exam, scratch, investigator), exam.name, len(exam.items))
            examples += [Example.of(exam.name, script) for script in scripts]
    models = dict(investigator.models)
    if options.any_embedder:
        del models[Role.EMBEDDER]
    options.output.write_text(fit(examples, models).model_dump_json() + "\n", encoding="utf-8")
    if len(options.exams) > 1 or options.by_document:
        print_levels(held_out(examples, models, options.by_document))


if __name__ == "__main__":
    main()
