"""Find a model's files: in a folder, in the Hugging Face cache, or on the hub."""

import hashlib
import json
from pathlib import Path
from typing import Any

from core.settings import SHIPPED_WEIGHTS

SMALL_FILES = ["*.json", "*.txt", "*.model"]
WEIGHTS = ["*model*.safetensors", "pytorch_model*.bin"]  # by preference
ADAPTER_CONFIG = "adapter_config.json"
BASE_FINGERPRINT = "base_fingerprint.txt"


def sources(name: str, role: str) -> list[Path]:
    """As `fetch`, with our own adapter too if these are the very weights that it was trained on."""
    folders, base = fetch(name), SHIPPED_WEIGHTS / role / BASE_FINGERPRINT
    is_our_base = base.exists() and base.read_text().strip() == fingerprint(folders)
    return [*folders, base.parent] if is_our_base else folders


def fetch(name: str) -> list[Path]:
    """The model's folder, and then its adapter's if the name is that of an adapter."""
    folder = Path(name).expanduser()
    if not folder.is_dir():
        folder = _download(name)
    if base := read_json(folder / ADAPTER_CONFIG).get("base_model_name_or_path"):
        return [*fetch(base), folder]
    return [folder]


def _download(name: str) -> Path:
    from huggingface_hub import snapshot_download  # slow to import, and seldom needed

    for pattern in WEIGHTS:
        wanted = [*SMALL_FILES, pattern]
        folder = Path(snapshot_download(name, allow_patterns=wanted, ignore_patterns="*onnx*"))
        if weight_files(folder):
            break
    return folder


def weight_files(folder: Path) -> list[Path]:
    return next((files for pattern in WEIGHTS if (files := sorted(folder.glob(pattern)))), [])


def fingerprint(folders: list[Path]) -> str:
    digest = hashlib.sha256()
    for path in (path for folder in folders for path in weight_files(folder)):
        with path.open("rb") as weights:
            digest.update(hashlib.file_digest(weights, "sha256").digest())
    return digest.hexdigest()[:16]


def read_json(path: Path) -> dict[str, Any]:
    """An optional configuration file."""
    return dict(json.loads(path.read_bytes())) if path.exists() else {}
