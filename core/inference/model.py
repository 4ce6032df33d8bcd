"""Load a model by name, preparing it first if this machine has not yet."""

import hashlib
import logging
import platform
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from filelock import FileLock
from tokenizers import Encoding, Tokenizer

from core.errors import UnavailableError
from core.inference import hub
from core.inference.manifest import MANIFEST_FILE, NETWORK_FILE, TOKENIZER_FILE, Manifest, Role
from core.inference.runtimes import Floats, Runtime, onnx_runtime, pad, torch_runtime
from core.isolation import ChildDiedError, Sandbox
from core.settings import SHIPPED_WEIGHTS, Settings

log = logging.getLogger(__name__)

CONVERSION_FORMAT = 1  # raise it to have every model converted again
BATCH_TOKENS = 1024
MOST_PADDING = 0.25


@dataclass(frozen=True)
class Model:
    manifest: Manifest
    tokenizer: Tokenizer
    runtime: Runtime

    def run(self, encodings: Sequence[Encoding]) -> Floats:
        return self.runtime(pad(encodings, self.manifest.padding_id))

    def run_texts(self, texts: Sequence[str]) -> Floats:
        """One output for each text, in order."""
        encodings = self.tokenizer.encode_batch_fast(texts)
        batches = list(batches_by_length([len(encoding) for encoding in encodings]))
        outputs = [self.run([encodings[index] for index in batch]) for batch in batches]
        return np.concatenate(outputs)[np.argsort(np.concatenate(batches))]


def batches_by_length(lengths: Sequence[int], tokens: int = BATCH_TOKENS) -> Iterator[list[int]]:
    """Group indices so that little time goes on padding."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__, reverse=True):
        width = lengths[batch[0]] if batch else 0
        if width * (len(batch) + 1) > tokens or lengths[index] < width * (1 - MOST_PADDING):
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


def load_model(role: Role, settings: Settings) -> Model:
    name: str = getattr(settings, role)
    on_gpu = _uses_gpu(settings)
    folder = settings.model_cache / _cache_name(name, role, on_gpu)
    if not (folder / MANIFEST_FILE).exists():
        _prepare(name, role, folder, to_onnx=not on_gpu)
    try:
        manifest = Manifest.read(folder)
        tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
        runtime = (
            _gpu_runtime(name, role)
            if on_gpu
            else onnx_runtime(folder / NETWORK_FILE, settings.threads)
        )
    except Exception as error:  # these libraries' errors have no common base
        raise UnavailableError(
            f"The {role} can't be loaded ({_first_sentence(error)}); "
            f"delete {folder} to have it prepared again."
        ) from error
    return Model(manifest, tokenizer, runtime)


def _gpu_runtime(name: str, role: Role) -> Runtime:
    from core.inference.networks import NETWORKS

    return torch_runtime(NETWORKS[role](hub.sources(name, role)), "cuda")


def _uses_gpu(settings: Settings) -> bool:
    # Importing torch takes seconds and much memory, so only where a driver is installed.
    if settings.device == "cpu" or (settings.device == "auto" and not shutil.which("nvidia-smi")):
        return False
    import torch

    if settings.device == "cuda" and not torch.cuda.is_available():
        raise UnavailableError(
            "QUOTH_DEVICE is cuda, but torch finds no GPU; install its CUDA build or unset that."
        )
    return torch.cuda.is_available()


def _cache_name(name: str, role: Role, on_gpu: bool) -> str:
    folder = Path(name).expanduser()
    stamps = [(p.name, p.stat().st_size, p.stat().st_mtime_ns) for p in sorted(folder.glob("*"))]
    source = (str(folder.resolve()), stamps) if stamps else name
    adapter = hub.fingerprint([SHIPPED_WEIGHTS / role])
    key = repr((CONVERSION_FORMAT, source, adapter, on_gpu, platform.machine()))
    return f"{role}-{folder.name}-{hashlib.sha256(key.encode()).hexdigest()[:12]}"


def _prepare(name: str, role: Role, folder: Path, to_onnx: bool) -> None:
    """The manifest is written last, so a conversion that was cut short is done again."""
    if name.startswith(("/", ".", "~")) and not Path(name).expanduser().is_dir():
        raise UnavailableError(f"There is no folder {name}; correct {role.setting}.")
    sandbox = Sandbox()  # torch's memory goes back when the child ends
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.parent / "conversion.lock"):
            if not (folder / MANIFEST_FILE).exists():
                sources = sandbox.call(_fetch, name, role)
                log.info("Preparing the %s %s for this machine. This happens once.", role, name)
                shutil.rmtree(folder, ignore_errors=True)
                folder.mkdir()
                sandbox.call(_convert, sources, name, role, folder, to_onnx)
    except OSError as error:
        raise UnavailableError(
            f"The {role} can't be saved in {folder.parent} ({error.strerror}); "
            "set QUOTH_MODEL_CACHE to a writable folder with room."
        ) from error
    except ChildDiedError as error:
        raise UnavailableError(
            f"Converting the {role} {name} crashed; free some memory and try again."
        ) from error
    finally:
        sandbox.close()


def _fetch(name: str, role: Role) -> list[Path]:
    try:
        return hub.sources(name, role)
    except Exception:  # the hub's client raises many kinds, and not all can cross processes
        raise UnavailableError(
            f"The {role} {name} is not a folder and could not be downloaded; check the name and "
            f"the connection to huggingface.co, or set {role.setting} to a folder that holds it."
        ) from None


def _convert(sources: list[Path], name: str, role: Role, folder: Path, to_onnx: bool) -> None:
    from core.inference.conversion import convert

    try:
        convert(sources, name, role, folder, to_onnx)
    except Exception as error:
        cause = _first_sentence(error)
        raise UnavailableError(
            f"{name} can't be the {role} ({cause}); set {role.setting} to another model."
        ) from None


def _first_sentence(error: Exception) -> str:
    return str(error).partition("\n")[0].partition(". ")[0]
