"""A reply while it is being written: which token comes next, and when it is over."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import torch
from torch import Tensor

from hoofbeats.answers.reasoning import split_reasoning
from hoofbeats.records import Finish


@dataclass
class Draft:
    position: int
    """Its call's position in the batch."""
    prompt: list[int]
    budget: int
    end_tokens: frozenset[int]
    decode: Callable[[Sequence[int]], str]
    stop: str | None = None
    temperature: float = 0.0
    top_p: float = 1.0
    seed: int = 0
    tokens: list[int] = field(default_factory=list)
    finish: Finish | None = None

    def extend(self, logits: Tensor) -> int:
        """Choose the next token, note whether the reply is over, and return the token."""
        token = self._sample(logits) if self.temperature else int(logits.argmax())
        if token in self.end_tokens:
            self.finish = Finish.STOP
            return token
        self.tokens.append(token)
        if self.stop and self.stop in self.decode([token]) and self._stop_position(self.decode(self.tokens)) >= 0:
            self.finish = Finish.STOP
        elif len(self.tokens) >= self.budget:
            self.finish = Finish.LENGTH
        return token

    def text(self) -> str:
        text = self.decode(self.tokens)
        end = self._stop_position(text)
        return text if end < 0 else text[:end]

    def _stop_position(self, text: str) -> int:
        """A stop counts only once the answer has begun: not in leading space, and not inside reasoning."""
        answer = split_reasoning(text).text if self.stop else ""
        return text.find(self.stop or "", text.rfind(answer)) if answer else -1

    def _sample(self, logits: Tensor) -> int:
        # Seeded by the draft and the step, so a reply does not depend on its neighbours in the batch.
        generator = torch.Generator().manual_seed(self.seed + len(self.tokens))
        chances, tokens = (logits.float() / self.temperature).softmax(-1).sort(descending=True)
        chances[chances.cumsum(-1) - chances >= self.top_p] = 0
        return int(tokens[int(torch.multinomial(chances.cpu(), 1, generator=generator))])
