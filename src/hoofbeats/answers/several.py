"""Read which options a reply chose, where more than one may apply."""

import re
from collections.abc import Iterator, Sequence

from hoofbeats.answers.markers import Firmness, find_markers
from hoofbeats.answers.markup import plain_text
from hoofbeats.answers.no_answer import declines
from hoofbeats.answers.option_lines import OptionLines
from hoofbeats.answers.options import Options
from hoofbeats.answers.patterns import skip
from hoofbeats.answers.stance import is_negated, stands

_PLURAL_MARKER = re.compile(
    r"(?:\b(?:answers|(?:correct|right|best|selected) (?:options|choices|statements))"
    r"""(?: are\b|["']? ?:)|答案包括|正确的[是有]|正确选项[有是为])[\s:]*""",
    re.I,
)
_NOUN = re.compile(r"(?:both |the )?(?:(?:options|choices) )?", re.I)
_JOINER = re.compile(
    r"\.?(?:\s*+Final answer: | ?[,;] ?(?:and )?| and | as well as | ?(?:[/&+和与及]|以及) ?|\n(?:\n)?| )", re.I
)
_RUN = re.compile(r"""["'(\[]?([A-Z]{2,26})(?![A-Za-z0-9-])["')\]]?""")
_HEDGE = re.compile(r",? \(?(?:or|and/or|(?:and )?(?:maybe|possibly|perhaps))\b| ?或", re.I)
_ENDS = re.compile(r"[^\w\n]*$|,? (?:are|both|apply)\b|[均都]?(?:正确|对)", re.M)
_ARE_WRONG = re.compile(r" (?:are|do) (?:both |all )?(?:not|incorrect|wrong|false)\b|[均都]?(?:不|错)", re.I)
_LINE_START = re.compile(r"^.", re.M)


def read_choices(text: str, options: Sequence[str], labels: str) -> frozenset[int] | None:
    """The indices of the options that a visible reply chose; None if it chose none, or hedged."""
    return next(_Reply(plain_text(text), options, labels).evidence(), None) or None


class _Reply:
    def __init__(self, text: str, options: Sequence[str], labels: str) -> None:
        self._text = text
        self._labels = labels[: len(options)]
        self._options = Options(options, labels)

    def evidence(self) -> Iterator[frozenset[int]]:
        """What each kind of evidence chose, firmest first. A hedge chooses nothing."""
        text = self._text
        stated = [marker.answer_start for marker in find_markers(text, Firmness.STATED)]
        yield from self._lists([*stated, *(marker.end() for marker in _PLURAL_MARKER.finditer(text))])[-1:]
        yield from self._lists([line.start() for line in _LINE_START.finditer(text)], whole_lines=True)[-1:]
        yield from self._lists([marker.answer_start for marker in find_markers(text, Firmness.FAVOURED)])[-1:]
        if not declines(text):
            mentions = OptionLines(text, self._options).all or [
                mention
                for mention in self._options.anywhere(text)
                if stands(text, mention.end) and not is_negated(text, mention.start)
            ]
            yield self._unless_an_echo(frozenset(index for mention in mentions for index in mention.indices))

    def _lists(self, starts: list[int], *, whole_lines: bool = False) -> list[frozenset[int]]:
        lists, end = [], 0
        for start in sorted(starts):
            if start >= end and (found := self._list_at(skip(_NOUN, self._text, start))):
                chosen, end = found
                if _HEDGE.match(self._text, end):
                    lists.append(frozenset[int]())
                elif _ARE_WRONG.match(self._text, end):
                    continue
                elif not whole_lines:
                    lists.append(chosen)
                elif _ENDS.match(self._text, end):
                    lists.append(self._unless_an_echo(chosen) if "\n" in self._text[start:end] else chosen)
        return lists

    def _list_at(self, position: int) -> tuple[frozenset[int], int] | None:
        """The options listed from here, and where the list ends. One unknown label spoils it."""
        text = self._text
        chosen: set[int] = set()
        end = None
        for _ in range(2 * len(self._labels)):
            run = _RUN.match(text, position)
            if (mention := self._options.one_at(text, position)) and stands(text, mention.end):
                if chosen & mention.indices and "\n" in text[end:position]:
                    break
                if not mention.indices:
                    return (frozenset(), mention.end) if chosen else None
                chosen, end = chosen | mention.indices, mention.end
            elif run and set(run[1]) <= set(self._labels):
                chosen, end = chosen | set(map(self._labels.index, run[1])), run.end()
            else:
                break
            joiner = _JOINER.match(text, end)
            # After an answer on one line, the lines below are remarks on the options.
            if joiner is None or ("\n" in joiner[0] and not self._is_a_line(joiner.end())):
                break
            position = joiner.end()
        return None if end is None else (frozenset(chosen), end)

    def _is_a_line(self, position: int) -> bool:
        mention = self._options.one_at(self._text, position)
        return mention is not None and OptionLines(self._text, self._options).ends_line(mention)

    def _unless_an_echo(self, chosen: frozenset[int]) -> frozenset[int]:
        return frozenset() if len(chosen) == len(self._labels) else chosen
