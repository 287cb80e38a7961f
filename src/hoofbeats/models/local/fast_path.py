"""Decides whether a model may use our attention layouts, by its architecture and then by trying them."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch

from hoofbeats.models.local import attention
from hoofbeats.models.local.generation import RaggedCache
from hoofbeats.models.local.scoring import PrefixTree
from hoofbeats.neural.hardware import speed_up_on_cpu

_KNOWN_LAYERS = {"full_attention", "sliding_attention"}
# These rescale positions by the longest sequence in the pass, so packed sequences would affect one another.
_LENGTH_DEPENDENT_ROPE = ("dynamic", "longrope")


def enable_fast_path(model: Any) -> bool:
    """Switch a model over if it then gives the same logits as before, and say whether it did."""
    config = model.config.get_text_config()
    if (
        not (model._supports_attention_backend and model._supports_sdpa)
        or not set(getattr(config, "layer_types", None) or ()) <= _KNOWN_LAYERS
        or any(kind in str(getattr(config, "rope_parameters", "")) for kind in _LENGTH_DEPENDENT_ROPE)
    ):
        return False
    original = model.config._attn_implementation
    prompt, decoy = [11, 12, 13, 14, 15], [11, 12, 21, 22, 23, 24, 25]
    with torch.inference_mode():
        expected = model(input_ids=torch.tensor([prompt], device=model.device)).logits[0, -1].float()
    model.set_attn_implementation(attention.NAME)
    try:
        tolerance = expected.std() * (1e-3 if model.dtype == torch.float32 else 0.05)
        same = all((logits - expected).abs().mean() < tolerance for logits in _both_ways(model, prompt, decoy))
    except Exception:  # Whatever an architecture objects to, the ordinary path still serves it.
        same = False
    if same:
        speed_up_on_cpu(model)
    else:
        model.set_attn_implementation(original)
    return same


@contextmanager
def ordinary_attention(model: Any, *, is_fast: bool) -> Iterator[None]:
    """For images, whose tokens see one another by each architecture's own rules."""
    if is_fast:
        model.set_attn_implementation("sdpa")
    try:
        yield
    finally:
        if is_fast:
            model.set_attn_implementation(attention.NAME)


def _both_ways(model: Any, prompt: list[int], decoy: list[int]) -> list[torch.Tensor]:
    """The logits after a prompt: as a branch of a tree, and as the shorter row of a batch."""
    tree = PrefixTree([decoy, prompt])
    ids, positions = torch.tensor([tree.tokens]), torch.tensor([tree.depths])
    in_tree = attention.forward(model, tree, ids, positions, torch.tensor(tree.paths[1][-1:]))[0, 0]
    cache = RaggedCache(2)
    cache.add(model, decoy[:-1])
    cache.add(model, prompt[:-1])
    return [in_tree, cache.step(model, [decoy[-1], prompt[-1]])[1]]
