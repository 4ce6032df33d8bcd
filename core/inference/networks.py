"""Each role's torch network: the same three inputs, and one output."""

import inspect
from pathlib import Path
from typing import Any

import torch
import transformers
from torch import Tensor, nn
from transformers.activations import NewGELUActivation

from core.inference.hub import read_json
from core.inference.manifest import Role


class Network(nn.Module):
    loader: Any

    def __init__(self, folders: list[Path]) -> None:
        super().__init__()
        self.folder, *adapters = folders
        self.tokenizer: Any = transformers.AutoTokenizer.from_pretrained(self.folder)
        self.tokenizer.backend_tokenizer.no_padding()  # some are saved with these switched on
        self.tokenizer.backend_tokenizer.no_truncation()
        self.model: Any
        self.model, report = self.loader.from_pretrained(
            self.folder, attn_implementation="eager", dtype=torch.float32, output_loading_info=True
        )
        if any("pooler" not in key for key in report["missing_keys"]):
            raise ValueError("it was not trained for this job")  # transformers made up the rest
        for adapter in adapters:
            from peft import PeftModel

            self.model = PeftModel.from_pretrained(self.model, adapter).merge_and_unload()
        self._takes_types = "token_type_ids" in inspect.signature(self.model.forward).parameters
        self.eval()

    def _encode(self, input_ids: Tensor, attention_mask: Tensor, token_type_ids: Tensor) -> Any:
        types = {"token_type_ids": token_type_ids} if self._takes_types else {}
        return self.model(input_ids=input_ids, attention_mask=attention_mask, **types)


class EmbedderNetwork(Network):
    loader = transformers.AutoModel

    def __init__(self, folders: list[Path]) -> None:
        super().__init__(folders)
        pooling = read_json(self.folder / "1_Pooling" / "config.json")
        self._pools_first = (
            pooling.get("pooling_mode_cls_token") or pooling.get("pooling_mode") == "cls"
        )

    def forward(self, input_ids: Tensor, attention_mask: Tensor, token_type_ids: Tensor) -> Tensor:
        states = self._encode(input_ids, attention_mask, token_type_ids).last_hidden_state
        pooled = states[:, 0] if self._pools_first else (states * attention_mask[..., None]).sum(1)
        return nn.functional.normalize(pooled, dim=-1)


class ReaderNetwork(Network):
    loader = transformers.AutoModelForQuestionAnswering

    def forward(self, input_ids: Tensor, attention_mask: Tensor, token_type_ids: Tensor) -> Tensor:
        output = self._encode(input_ids, attention_mask, token_type_ids)
        return torch.stack([output.start_logits, output.end_logits], dim=-1)


class JudgeNetwork(Network):
    loader = transformers.T5ForConditionalGeneration

    def __init__(self, folders: list[Path]) -> None:
        super().__init__(folders)
        yes, no = (
            self.tokenizer.encode(word, add_special_tokens=False)[0] for word in ("yes", "no")
        )
        # Only one difference of logits is wanted, so the vocabulary's other rows are dropped.
        words = self.model.lm_head.weight.detach()
        self.model.lm_head = nn.Linear(words.shape[1], 1, bias=False)
        self.model.lm_head.weight.data = (words[yes] - words[no])[None]
        for module in list(self.model.modules()):  # the same function, in one kernel and not nine
            if isinstance(getattr(module, "act", None), NewGELUActivation):
                module.act = nn.GELU(approximate="tanh")

    def forward(self, input_ids: Tensor, attention_mask: Tensor, token_type_ids: Tensor) -> Tensor:
        start = torch.full_like(input_ids[:, :1], self.model.config.decoder_start_token_id)
        logits: Tensor = self.model(
            input_ids=input_ids,
            attention_mask=attention_mask,
            decoder_input_ids=start,
            use_cache=False,
        ).logits
        return logits[:, 0, 0]


NETWORKS: dict[Role, type[Network]] = {
    Role.EMBEDDER: EmbedderNetwork,
    Role.READER: ReaderNetwork,
    Role.JUDGE: JudgeNetwork,
}
