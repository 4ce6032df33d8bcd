"""Convert a model to the narrowest ONNX form that keeps its results on this machine."""

import logging
import shutil
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import onnx
import torch
import transformers
from onnxruntime.quantization import quantize_dynamic

from core.inference import hub
from core.inference.balancing import balance
from core.inference.manifest import (
    INPUTS,
    MANIFEST_FILE,
    NETWORK_FILE,
    TOKENIZER_FILE,
    Manifest,
    Role,
)
from core.inference.networks import NETWORKS, Network
from core.inference.probes import probes
from core.inference.runtimes import Batch, Floats, Runtime, onnx_runtime, pad, torch_runtime

TOLERANCE = 0.14  # for unit vectors, a cosine of 0.99
MOST_TOKENS = 512


def convert(sources: list[Path], name: str, role: Role, folder: Path, to_onnx: bool) -> None:
    """Fill `folder`. It is meant for a child process, since it quiets the libraries for good."""
    logging.disable(logging.WARNING)
    warnings.simplefilter("ignore")
    transformers.logging.disable_progress_bar()

    network = NETWORKS[role](sources)
    tokenizer = network.tokenizer.backend_tokenizer
    tokenizer.save(str(folder / TOKENIZER_FILE))
    padding_id = network.tokenizer.pad_token_id or 0
    batches = [pad(encodings, padding_id) for encodings in probes(role, tokenizer)]
    precision, error = write_narrowest(network, batches, folder) if to_onnx else ("float32", 0.0)

    usage = hub.read_json(network.folder / "config_sentence_transformers.json")
    manifest = Manifest(
        name=name,
        fingerprint=hub.fingerprint(sources),
        max_tokens=min(network.tokenizer.model_max_length, MOST_TOKENS),
        padding_id=padding_id,
        prompts=usage.get("prompts") or {},
        precision=precision,
        error=error,
    )
    (folder / MANIFEST_FILE).write_text(manifest.model_dump_json(indent=2), encoding="utf-8")


def write_narrowest(network: Network, batches: list[Batch], folder: Path) -> tuple[str, float]:
    def outputs(runtime: Runtime) -> Floats:
        return np.concatenate([runtime(batch).ravel() for batch in batches])

    expected = outputs(torch_runtime(network, "cpu"))
    balance(network, lambda: outputs(torch_runtime(network, "cpu")))
    exported = folder / "export" / NETWORK_FILE
    _export(network, batches[0], exported)
    for precision in _write_each_precision(exported, folder / NETWORK_FILE):
        error = relative_error(outputs(onnx_runtime(folder / NETWORK_FILE)), expected)
        if error <= TOLERANCE:
            shutil.rmtree(exported.parent)
            return precision, error
    raise ValueError("it gives other results in ONNX Runtime")


def relative_error(actual: Floats, expected: Floats) -> float:
    return float(np.linalg.norm(actual - expected) / np.linalg.norm(expected - expected.mean()))


def _export(network: Network, example: Batch, path: Path) -> None:
    path.parent.mkdir()
    torch.onnx.export(
        network,
        tuple(torch.from_numpy(example[name]) for name in INPUTS),
        path,
        input_names=list(INPUTS),
        dynamic_axes={name: {0: "batch", 1: "tokens"} for name in INPUTS},
        opset_version=17,
        dynamo=False,
    )


def _write_each_precision(exported: Path, target: Path) -> Iterator[str]:
    """Write `target` again and again, fastest form first, and yield each form's name."""
    # Eight-bit sums saturate on CPUs without VNNI, which need seven-bit weights.
    for precision, reduce_range in (("int8", False), ("int8, reduced range", True)):
        quantize_dynamic(
            exported,
            target,
            op_types_to_quantize=["MatMul"],
            per_channel=True,
            reduce_range=reduce_range,
        )
        yield precision
    onnx.save(onnx.load(exported), target, save_as_external_data=True)
    yield "float32"
