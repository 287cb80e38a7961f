"""Log-likelihoods of token sequences: all in one pass where the model allows, otherwise one by one."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from hoofbeats.models.local.attention import Layer, causal, forward, masked

Span = tuple[list[int], int]
"""A sequence, and the position of its first token to score."""


class PrefixTree:
    """Sequences stored so that a token which they share is run once.

    The longest comes first and is the trunk. A case's options, and the ends of its shorter cuts, are branches.
    """

    def __init__(self, sequences: Sequence[Sequence[int]]) -> None:
        self.tokens: list[int] = []
        self.depths: list[int] = []
        self._parents: list[int] = []
        self._children: dict[tuple[int, int], int] = {}
        self._trunk = len(self._insert(max(sequences, key=len)))
        self.paths = [self._insert(sequence) for sequence in sequences]
        self._visible = self._ancestors_of_branches()

    def attend(self, layer: Layer) -> Tensor:
        trunk = causal(layer, self._trunk)
        if self._trunk == len(self.tokens):
            return trunk
        visible = self._visible
        if layer.window is not None:
            depths = torch.tensor(self.depths)
            visible = visible & (depths[self._trunk :, None] - depths < layer.window)
        branches = masked(layer.query[:, :, self._trunk :], layer.key, layer.value, visible, layer.scale)
        return torch.cat([trunk, branches], dim=2)

    def _insert(self, sequence: Sequence[int]) -> list[int]:
        path = []
        parent = -1
        for depth, token in enumerate(sequence):
            node = self._children.setdefault((parent, token), len(self.tokens))
            if node == len(self.tokens):
                self.tokens.append(token)
                self.depths.append(depth)
                self._parents.append(parent)
            path.append(node)
            parent = node
        return path

    def _ancestors_of_branches(self) -> Tensor:
        visible = np.zeros((len(self.tokens) - self._trunk, len(self.tokens)), dtype=bool)
        for row, parent in enumerate(self._parents[self._trunk :]):
            if parent < self._trunk:
                visible[row, : parent + 1] = True
            else:
                visible[row] = visible[parent - self._trunk]
            visible[row, self._trunk + row] = True
        return torch.from_numpy(visible)


def score_together(model: Any, spans: Sequence[Span]) -> list[float]:
    # A sequence's last token is predicted, never read.
    tree = PrefixTree([sequence[:-1] for sequence, _ in spans])
    predictors = [path[start - 1 :] for path, (_, start) in zip(tree.paths, spans, strict=True)]
    kept = sorted({node for nodes in predictors for node in nodes})
    row_of = {node: row for row, node in enumerate(kept)}
    ids, positions = torch.tensor([tree.tokens]), torch.tensor([tree.depths])
    logprobs = forward(model, tree, ids, positions, torch.tensor(kept, dtype=torch.long))[0].log_softmax(-1)
    return [
        logprobs[[row_of[node] for node in nodes], sequence[start:]].sum().item()
        for nodes, (sequence, start) in zip(predictors, spans, strict=True)
    ]


@torch.inference_mode()
def score_apart(model: Any, spans: Sequence[Span]) -> list[float]:
    totals = []
    for sequence, start in spans:
        logits = model(input_ids=torch.tensor([sequence[:-1]], device=model.device), use_cache=False).logits
        logprobs = logits[0, start - 1 :].float().log_softmax(-1)
        totals.append(logprobs[list(range(len(logprobs))), sequence[start:]].sum().item())
    return totals
