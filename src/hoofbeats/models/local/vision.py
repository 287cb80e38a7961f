"""Prompts with images, through a vision model's own processor."""

from collections.abc import Sequence
from typing import Any

from hoofbeats.inputs.pixels import read_pixels
from hoofbeats.records import Image

_ROOM_TO_ANSWER = 64


class Viewer:
    def __init__(self, processor: Any, settings: dict[str, Any]) -> None:
        self._processor = processor
        self._settings = settings
        self._tokens_by_size: dict[tuple[int, int], int] = {}
        self._placeholder = str(getattr(processor, "image_token", ""))

    def as_plain_text(self, text: str) -> str:
        """The processor would take a placeholder in a case for one more image."""
        return (
            text.replace(self._placeholder, f"{self._placeholder[:1]} {self._placeholder[1:]}")
            if self._placeholder
            else text
        )

    def fitting(self, images: Sequence[Image], room: float) -> int:
        """How many images fit in so many tokens. It is known without holding them all in memory."""
        tokens = sum(map(self._tokens, images))
        return len(images) if tokens < room else max(0, int(len(images) * (room - _ROOM_TO_ANSWER) / tokens))

    def inputs(self, prompt: str, images: Sequence[Image]) -> Any:
        bos = self._processor.tokenizer.bos_token
        return self._processor(
            text=[prompt],
            images=[[read_pixels(image) for image in images]],
            add_special_tokens=not (bos and prompt.startswith(bos)),
            return_tensors="pt",
            **self._settings,
        )

    def _tokens(self, image: Image) -> int:
        size = read_pixels(image).size
        if size not in self._tokens_by_size:
            chat = [{"role": "user", "content": [{"type": "image"}]}]
            with_image = self.inputs(self._processor.apply_chat_template(chat, tokenize=False), [image])
            empty = self._processor.apply_chat_template(
                [{"role": "user", "content": [{"type": "text", "text": ""}]}], tokenize=False
            )
            frame = len(self._processor.tokenizer.encode(empty, add_special_tokens=False))
            self._tokens_by_size[size] = with_image["input_ids"].shape[1] - frame
        return self._tokens_by_size[size]
