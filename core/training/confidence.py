"""Fit the confidence weights for the models in the settings, and score them on what they never saw.

python -m core.training.confidence OUTPUT.json EXAM...
"""

from collections.abc import Mapping
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from core.answering.candidates import candidates
from core.answering.confidence import FittedRater
from core.answering.features import Features, describe
from core.evaluation.metrics import f1, is_right
from core.evaluation.sitting import Script
from core.inference.manifest import Role

MEMBERS = 4  # networks whose logits are averaged
HIDDEN_UNITS = 24
STEPS = 1500
BATCH = 512
LEARNING_RATE = 0.01
WEIGHT_DECAY = 0.3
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
    optimizer = torch.optim.AdamW(network.parameters(), LEARNING_RATE, weight_decay=WEIGHT_DECAY)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, STEPS)
    for batch in torch.randint(len(inputs), (STEPS, BATCH)):
        optimizer.zero_grad()
        cross_entropy(network(inputs[batch]), targets[batch]).backward()
        optimizer.step()
        schedule.step()
    return first, second


def _rows(weight: Tensor, bias: Tensor) -> list[list[float]]:
    return [[round(x, 5) for x in row] for row in torch.vstack([weight.T, bias]).tolist()]
