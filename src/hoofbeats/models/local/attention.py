"""Attention for tokens that are not laid out as a padded rectangle.

Transformers lets a model's attention be swapped. Ours hands every layer's queries, keys and values to a layout,
which knows who may see whom: a tree of shared prefixes for likelihood, or rows of unequal length for generation.
"""

from typing import Any, NamedTuple, Protocol

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention
from transformers import AttentionInterface

NAME = "hoofbeats"


class Layer(NamedTuple):
    """One attention call. Tensors are (batch, heads, tokens, width)."""

    number: int
    query: Tensor
    key: Tensor
    value: Tensor
    scale: float | None
    window: int | None
    """How many tokens back a sliding-window layer sees, the current one included."""


class Layout(Protocol):
    def attend(self, layer: Layer) -> Tensor: ...


def forward(model: Any, layout: Layout, ids: Tensor, positions: Tensor, keep: Tensor | int) -> Tensor:
    """The logits of the kept tokens, in float32."""
    device = model.device
    with torch.inference_mode():
        output = model(
            input_ids=ids.to(device),
            position_ids=positions.to(device),
            logits_to_keep=keep if isinstance(keep, int) else keep.to(device),
            use_cache=False,
            hoofbeats_layout=layout,
        )
    logits: Tensor = output.logits.float()
    return logits


def causal(layer: Layer, length: int) -> Tensor:
    """Ordinary attention over the first `length` tokens."""
    query, key, value = (tensor[:, :, :length] for tensor in (layer.query, layer.key, layer.value))
    if layer.window is None or length <= layer.window:
        return scaled_dot_product_attention(query, key, value, is_causal=True, scale=layer.scale, enable_gqa=True)
    visible = torch.ones(length, length, dtype=torch.bool, device=query.device).tril().triu(1 - layer.window)
    return masked(query, key, value, visible, layer.scale)


def masked(query: Tensor, key: Tensor, value: Tensor, visible: Tensor, scale: float | None) -> Tensor:
    """Attention under a mask. Heads that share keys are folded into rows, so that no key is copied."""
    batch, heads, tokens, _ = query.shape
    sharing = heads // key.shape[1]
    folded = query.reshape(batch, key.shape[1], sharing * tokens, -1)
    if tokens > 1:
        visible = visible.repeat(sharing, 1)
    output = scaled_dot_product_attention(folded, key, value, attn_mask=visible.to(query.device), scale=scale)
    return output.reshape(batch, heads, tokens, -1)


def _attend(
    module: Any,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attention_mask: Tensor | None,
    *,
    hoofbeats_layout: Layout,
    scaling: float | None = None,
    sliding_window: int | None = None,
    **extras: Any,
) -> tuple[Tensor, None]:
    if attention_mask is not None or any(
        extras.get(name) is not None for name in ("softcap", "s_aux", "position_bias")
    ):
        raise NotImplementedError("this model's attention has terms of its own")
    layer = Layer(module.layer_idx, query, key, value, scaling, sliding_window)
    return hoofbeats_layout.attend(layer).transpose(1, 2).contiguous(), None


AttentionInterface.register(NAME, _attend)
