"""Rewrite a network so that it computes the same, but loses less in int8.

ONNX Runtime gives all of a matrix product's inputs one scale, so a few huge ones leave the rest
with no precision. Transformers have such outliers in certain channels and in certain tokens.
"""

from collections.abc import Callable

import torch
from torch import Tensor, nn

SMALLEST = 1e-4


class BalancedLinear(nn.Module):
    def __init__(self, linear: nn.Linear, input_peaks: Tensor) -> None:
        super().__init__()
        # Move half of each channel's range into the weights (SmoothQuant, Xiao et al. 2023).
        # Quiet channels are not boosted, since other text than the probes may wake them.
        self.damping = (input_peaks.median() / input_peaks).clamp(max=1).sqrt()
        self.weight = nn.Parameter(linear.weight.detach() / self.damping)
        self.bias = linear.bias
        self._scales_tokens = linear.in_features > linear.out_features

    def forward(self, inputs: Tensor) -> Tensor:
        inputs = inputs * self.damping
        if self._scales_tokens:  # a feed-forward block's second matrix meets the worst tokens
            peaks = inputs.abs().amax(-1, keepdim=True) + SMALLEST
            outputs = nn.functional.linear(inputs * (1 / peaks), self.weight) * peaks
        else:
            outputs = nn.functional.linear(inputs, self.weight)
        return outputs if self.bias is None else outputs + self.bias


def balance(network: nn.Module, run_probes: Callable[[], object]) -> None:
    peaks: dict[nn.Module, Tensor] = {}

    def note(linear: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        seen = inputs[0].abs().flatten(0, -2).amax(0).clamp(min=SMALLEST)
        peaks[linear] = torch.maximum(seen, peaks.get(linear, seen))

    for module in network.modules():
        if isinstance(module, nn.Linear):
            module.register_forward_pre_hook(note)
    run_probes()
    for parent in list(network.modules()):
        for name, child in parent.named_children():
            if isinstance(child, nn.Linear) and child in peaks:
                setattr(parent, name, BalancedLinear(child, peaks[child].clone()))
