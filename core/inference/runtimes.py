"""Run a network on arrays: in ONNX Runtime on a CPU, or in torch."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding

from core.inference.manifest import INPUTS

if TYPE_CHECKING:
    from torch import nn

Floats = NDArray[np.float32]
Batch = dict[str, NDArray[np.int64]]
Runtime = Callable[[Batch], Floats]


def pad(encodings: Sequence[Encoding], padding_id: int) -> Batch:
    shape = (len(encodings), max(map(len, encodings)))
    ids = np.full(shape, padding_id, np.int64)
    mask, types = np.zeros_like(ids), np.zeros_like(ids)
    for row, encoding in enumerate(encodings):
        used = np.s_[row, : len(encoding)]
        ids[used], mask[used], types[used] = encoding.ids, 1, encoding.type_ids
    return dict(zip(INPUTS, (ids, mask, types), strict=True))


def onnx_runtime(path: Path, threads: int = 0) -> Runtime:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    # Idle threads would go on spinning, on the cores that the next model needs.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
    used = [node.name for node in session.get_inputs()]
    return lambda batch: np.asarray(session.run(None, {name: batch[name] for name in used})[0])


def torch_runtime(network: "nn.Module", device: str) -> Runtime:
    import torch

    network.to(device)

    def run(batch: Batch) -> Floats:
        with torch.inference_mode():
            output = network(*(torch.from_numpy(batch[name]).to(device) for name in INPUTS))
        return np.asarray(output.cpu())

    return run
