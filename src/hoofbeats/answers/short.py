"""Read an answer of a few words, to a question that shows no options."""

import re
from collections.abc import Sequence

from hoofbeats.answers.markers import Firmness, find_markers
from hoofbeats.answers.markup import plain_text
from hoofbeats.answers.no_answer import declines
from hoofbeats.answers.options import Options
from hoofbeats.answers.stance import is_negated, stands

_WORD = re.compile(r"\d+(?:\.\d+)?|[^\W\d_]+|[+<>≤≥]|(?<!\w)-(?=\d)")
_LONGEST = 500  # characters


def read_short_answer(text: str) -> str | None:
    """The line after a visible reply's last marker, or else the reply itself; None if it declines to answer."""
    plain = plain_text(text)
    stated = stated_line(plain)
    answer = " ".join(plain.split()) if stated is None else stated
    answer = answer[:_LONGEST].strip(" .。\"'{}")
    return answer if any(map(str.isalnum, answer)) and not declines(answer) else None


def stated_line(plain: str) -> str | None:
    """The rest of the line after a plain text's last firm marker, if it has one."""
    starts = [marker.answer_start for marker in find_markers(plain, Firmness.STATED)]
    return plain[starts[-1] :].partition("\n")[0] if starts else None


def wording(answer: str) -> tuple[str, ...]:
    """What is left to compare once letter case, spacing, punctuation and a leading article are gone."""
    words = _WORD.findall(plain_text(answer).casefold())
    return tuple(words[1:] if len(words) > 1 and words[0] in ("a", "an", "the") else words)


def names_only(answer: str, texts: Sequence[str]) -> int | None:
    """The index of the one text that an answer names without setting it aside."""
    plain = plain_text(answer)
    named = {
        index
        for mention in Options(texts, "").anywhere(plain)
        if stands(plain, mention.end) and not is_negated(plain, mention.start)
        for index in mention.indices
    }
    return named.pop() if len(named) == 1 else None
