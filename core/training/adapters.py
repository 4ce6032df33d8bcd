"""Train a LoRA adapter (Hu et al. 2021): a few megabytes that change a whole model."""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch
from peft import LoraConfig, get_peft_model
from tokenizers import Encoding
from torch import Tensor
from tqdm import tqdm
from transformers import get_linear_schedule_with_warmup

from core.inference.hub import BASE_FINGERPRINT, fetch, fingerprint
from core.inference.model import batches_by_length
from core.inference.networks import Network
from core.inference.runtimes import pad

Step = TypeVar("Step")

RANK = 16
BATCH_TOKENS = 4096


class Trainee:
    def __init__(self, kind: type[Network], base: str, adapted: str, seed: int) -> None:
        """`adapted` is a pattern for the names of the layers to adapt."""
        torch.manual_seed(seed)
        self._base = base
        self._device = "cuda" if torch.cuda.is_available() else "cpu"
        self.network = kind(fetch(base)).to(self._device, torch.bfloat16)
        adapter = LoraConfig(r=RANK, lora_alpha=2 * RANK, target_modules=adapted)
        self.network.model = get_peft_model(self.network.model, adapter)
        self.tokenizer = self.network.tokenizer.backend_tokenizer

    def outputs(self, encodings: Sequence[Encoding]) -> list[Tensor]:
        """One for each encoding, in order."""
        by_index: dict[int, Tensor] = {}
        for batch in batches_by_length([len(encoding) for encoding in encodings], BATCH_TOKENS):
            arrays = pad([encodings[i] for i in batch], self.network.tokenizer.pad_token_id)
            inputs = [torch.from_numpy(array).to(self._device) for array in arrays.values()]
            with torch.autocast(self._device, torch.bfloat16):
                rows = self.network(*inputs)
            by_index.update(zip(batch, rows.float(), strict=True))
        return [by_index[index] for index in range(len(encodings))]

    def train(self, steps: Sequence[Step], loss_of: Callable[[Step], Tensor], rate: float) -> None:
        weights = [weight for weight in self.network.parameters() if weight.requires_grad]
        optimizer = torch.optim.AdamW(weights, rate, fused=True)
        schedule = get_linear_schedule_with_warmup(optimizer, len(steps) // 25, len(steps))
        losses = []
        for step in (progress := tqdm(steps, "Training", mininterval=10)):
            loss = loss_of(step)
            loss.backward()
            torch.nn.utils.clip_grad_norm_(weights, 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
            losses.append(loss.item())
            progress.set_postfix(loss=np.mean(losses[-50:]), refresh=False)

    def save(self, folder: Path) -> None:
        model = self.network.model
        model.peft_config["default"].base_model_name_or_path = self._base  # not our cache's path
        model.half().save_pretrained(folder, save_embedding_layers=False)
        (folder / "README.md").unlink()  # PEFT's blank model card
        (folder / BASE_FINGERPRINT).write_text(fingerprint([self.network.folder]) + "\n")


def command_line(description: str | None, base: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("output", type=Path)
    parser.add_argument("exams", type=Path, nargs="+")
    parser.add_argument("--base", default=base)
    parser.add_argument("--epochs", type=int, default=1)
    parser.add_argument("--seed", type=int, default=0)
    return parser
