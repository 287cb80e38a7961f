"""Split a model's reasoning from the answer that it shows."""

import re
from typing import NamedTuple

FLAT_ANALYSIS = "(?:assistant)?analysis"


class Split(NamedTuple):
    text: str
    """The visible answer."""
    reasoning: str
    unfinished: bool
    """The reply ends inside its reasoning, and so has no answer."""


def _tags(name: str) -> tuple[str, str]:
    return rf"<{name}(?: [^<>\n]{{0,80}})?>", rf"</{name} ?>"


def _heading(title: str) -> str:
    return rf"^ {{0,3}}#{{1,6}} \**(?:{title})\**(?:[:：]\**|[ \r]*+$)"


def _channel(name: str) -> str:
    return rf"(?:<\|start\|>assistant)?<\|channel\|>(?:{name})(?: ?<\|constrain\|>\w+)?(?:<\|message\|>)?"


# What opens a block of reasoning, and what closes it.
_BLOCKS = [
    _tags(r"(?:\w{1,12}:)?think(?:ing)?"),
    _tags("thoughts?"),
    _tags("reasoning"),
    (r"\[think\]", r"\[/think\]"),
    (r"◁think▷", r"◁/think▷"),
    (r"<unused94>(?:thought\b)?", r"<unused95>"),
    (r"<\|(?:begin_of_thought|start_thinking)\|>", r"<\|(?:end_of_thought|end_thinking)\|>"),
    # A server that drops special tokens flattens harmony's channels to "analysis...assistantfinal...".
    (
        _channel("analysis|commentary") + rf"|\A(?-i:{FLAT_ANALYSIS}(?=[A-Z\n<]|.*?assistant ?final))",
        _channel("final") + r"|(?-i:assistantfinal|(?<![^.\n])assistant final)",
    ),
    (r"\A" + _heading("thinking"), _heading("final response")),
]
_DELIMITER = re.compile(
    "|".join(f"(?P<open{i}>{opener})|(?P<close{i}>{closer})" for i, (opener, closer) in enumerate(_BLOCKS)),
    re.I | re.M,
)
_CLOSERS = {f"open{i}": re.compile(closer, re.I | re.M) for i, (_, closer) in enumerate(_BLOCKS)}
# Ordinary replies have these headings too, so they end reasoning only where a heading began it.
_CLOSERS[f"open{len(_BLOCKS) - 1}"] = re.compile(_heading(r"final \w+|answer|response|最终回答|最终答案"), re.I | re.M)
_END_OF_TURN = re.compile(
    r"<\|(?:im_end|eot_id|eom_id|eot|end|endoftext|end_of_text|end_of_turn|return|fim_suffix|end_response"
    r"|end_of_solution|end_of_turn_token)\|>|<(?:end_of_turn|end_of_utterance|eos|/s|｜end▁of▁sentence｜)>",
    re.I,
)
_START_OF_ANSWER = re.compile(r"<\|(?:begin_of_solution|start_response)\|>", re.I)
_MAYBE_MARKED = re.compile(r"[<\[#◁]|analysis|assistant")


def split_reasoning(text: str) -> Split:
    """A reply's visible answer and its reasoning, in any of the usual formats."""
    text = text.strip()
    if not _MAYBE_MARKED.search(text):
        return Split(text, "", False)
    visible: list[str] = []
    reasoning: list[str] = []
    position = 0
    while delimiter := _DELIMITER.search(text, position):
        visible.append(text[position : delimiter.start()])
        position = delimiter.end()
        closer = _CLOSERS.get(str(delimiter.lastgroup))
        if closer is None:  # a lone closing mark: the chat template opened the block
            reasoning += visible
            visible = []
        elif end := closer.search(text, position):
            reasoning.append(text[position : end.start()])
            position = end.end()
        else:
            return Split("", _joined([*reasoning, text[position:]]), True)
    return Split(_first_turn("".join([*visible, text[position:]])), _joined(reasoning), False)


def _first_turn(text: str) -> str:
    """What follows the end of a turn is the model running on, not its answer."""
    turns = map(str.strip, _END_OF_TURN.split(_START_OF_ANSWER.sub("", text)))
    return next(filter(None, turns), "")


def _joined(blocks: list[str]) -> str:
    return "\n\n".join(filter(None, (_END_OF_TURN.sub("", block).strip() for block in blocks)))
