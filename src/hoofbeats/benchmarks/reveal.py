"""The first part of a case. The cuts depend on the case alone, so every model sees the same ones."""

import re
from collections.abc import Callable
from pathlib import Path

from hoofbeats.benchmarks.setup import WHOLE_CASE, Setup
from hoofbeats.errors import HoofbeatsError
from hoofbeats.neural.checkpoints import require_local_extra

_WORD = re.compile(r"\S+")


class Revealer:
    def __init__(self, setup: Setup) -> None:
        self._steps = setup.reveal
        self._ends = _token_ends(setup.reveal_tokenizer) if setup.reveal_tokenizer else _word_ends

    def cuts(self, text: str) -> list[str]:
        """For each step p, the text up to the end of the first floor(n x p) words or tokens, and at least one."""
        ends = [] if self._steps == (WHOLE_CASE,) else self._ends(text)
        return [
            text[: ends[max(1, len(ends) * step // WHOLE_CASE) - 1]] if ends and step < WHOLE_CASE else text
            for step in self._steps
        ]


def _word_ends(text: str) -> list[int]:
    return [word.end() for word in _WORD.finditer(text)]


def _token_ends(name: str) -> Callable[[str], list[int]]:
    require_local_extra("--reveal-tokenizer")
    from tokenizers import Tokenizer

    saved = Path(name, "tokenizer.json")
    try:
        tokenizer = Tokenizer.from_file(str(saved)) if saved.is_file() else Tokenizer.from_pretrained(name)
    except Exception as error:  # The library raises plain Exception.
        raise HoofbeatsError(
            f"Cannot load the tokenizer {name} ({str(error).splitlines()[0]}). For a gated one, accept its terms "
            "and run `hf auth login`; or leave out --reveal-tokenizer to cut by words."
        ) from error
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return lambda text: [end for _, end in tokenizer.encode(text, add_special_tokens=False).offsets]
