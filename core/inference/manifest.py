"""What a prepared model's folder holds."""

from enum import StrEnum
from pathlib import Path

from pydantic import BaseModel

MANIFEST_FILE = "manifest.json"
NETWORK_FILE = "network.onnx"
TOKENIZER_FILE = "tokenizer.json"
INPUTS = ("input_ids", "attention_mask", "token_type_ids")


class Role(StrEnum):
    EMBEDDER = "embedder"  # text -> unit vector
    READER = "reader"  # question and text -> start and end logits of each token
    JUDGE = "judge"  # prompt -> the logit of "yes" minus that of "no"

    @property
    def setting(self) -> str:
        return f"QUOTH_{self.upper()}"


class Manifest(BaseModel):
    name: str
    fingerprint: str  # of the weights, so a copy in a folder counts as the same model
    max_tokens: int
    padding_id: int
    prompts: dict[str, str]  # prefixes that some embedders were trained with
    precision: str
    error: float  # against the original, as a share of its outputs' spread

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        return cls.model_validate_json((folder / MANIFEST_FILE).read_bytes())
