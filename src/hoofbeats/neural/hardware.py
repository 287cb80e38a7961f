"""Chooses a device, and gets the most out of a CPU."""

import platform

import torch
from torch import nn


def default_device() -> str:
    return "cuda" if torch.cuda.is_available() else "cpu"


class _PackedLinear(nn.Module):
    """A linear layer whose weight is laid out once for oneDNN."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self.bias = layer.bias
        self._packed = torch.ops.mkldnn._reorder_linear_weight(layer.weight.detach(), None)

    @property
    def weight(self) -> torch.Tensor:
        """For the few models that read a layer's weight instead of calling it."""
        dense: torch.Tensor = self._packed.to_dense()
        return dense

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        outputs: torch.Tensor = torch.ops.mkldnn._linear_pointwise(inputs, self._packed, self.bias, "none", [], "")
        return outputs


def speed_up_on_cpu(model: nn.Module) -> None:
    """Run float32 linear layers through oneDNN, as torch.compile would, without its compile time.

    Eager PyTorch sends them to MKL, which is half as fast on AMD processors and repacks the weight on every call.
    """
    if platform.machine().lower() not in ("x86_64", "amd64") or not torch.backends.mkldnn.is_available():  # type: ignore[no-untyped-call]
        return
    # By name, so that each old weight is freed as soon as it is replaced.
    names = [name for name, layer in model.named_modules() if _is_plain_float32(layer)]
    for name in names:
        model.set_submodule(name, _PackedLinear(model.get_submodule(name)))  # type: ignore[arg-type]


def _is_plain_float32(layer: nn.Module) -> bool:
    return type(layer) is nn.Linear and layer.weight.dtype == torch.float32 and layer.weight.device.type == "cpu"
