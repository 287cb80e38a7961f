"""Read which option of a multiple-choice question a reply chose."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import TypeAlias

from hoofbeats.answers.markers import Firmness, find_markers
from hoofbeats.answers.markup import plain_text
from hoofbeats.answers.no_answer import declines
from hoofbeats.answers.options import Mention, Options
from hoofbeats.answers.patterns import skip
from hoofbeats.answers.stance import is_conditional, is_endorsed, is_negated, is_rejected

_Indices: TypeAlias = frozenset[int]

LETTERS = "ABCDEFGHIJ"

_ARTICLE = re.compile(r"(?:an?|the) ", re.I)
_WITHDRAWAL = re.compile(r"\W{0,3}(?:none|neither|unknown|unclear|cannot|i don['’]t know|以上|无法)", re.I)
_NEXT_QUESTION = re.compile(r"\n(?:question|q|case|user|human|问题)(?: ?\d+)?:", re.I)
_OTHERS_FOLLOW = re.compile(
    r"\b(?:(?:other|incorrect|remaining) (?:options|choices|answers)|why not)\b", re.I
)
_LINE = re.compile(r"^.", re.M)
_LINE_END = re.compile(r"[^\w\n?]{0,20}$", re.M)
_LINE_BREAK = re.compile(r"[. ]?\n{1,2}")
_REMARK = re.compile(r"(?<=[)\]])|[.:,;。]| [-–—(]| (?:because|since|as|due|given|based)\b")
_CONCLUSION = re.compile(
    r"\b(?:however|but|therefore|thus|hence|so|overall)\b(?:[^.\n]|(?<=\b\w)\.)*\W*\Z", re.I
)
_FEW_WORDS = re.compile(r"\W*(?:\w+ ){0,3}")
_SHORT_TEXT = 300


def read_choice(text: str, options: Sequence[str], labels: str = LETTERS) -> int | None:
    """The index of the one option that a visible reply chose; None if it chose none, or several."""
    if len(text) == 1 and text in labels[: len(options)]:
        return labels.index(text)
    plain, known = plain_text(text), Options(options, labels)
    # A model with no end of turn goes on to invent the next question, and answers that too.
    next_question = _NEXT_QUESTION.search(plain)
    chosen = _Reply(plain[: next_question.start()], known).chosen() if next_question else None
    if chosen is None:
        chosen = _Reply(plain, known).chosen()
    return min(chosen) if chosen and len(chosen) == 1 else None


def is_bare_choice(text: str, options: Sequence[str], labels: str = LETTERS) -> bool:
    """Whether a reply's first line is solely its answer, so that being cut off later did it no harm."""
    opening = _Reply(plain_text(text), Options(options, labels)).opening_answer()
    return opening is not None and opening.indices == {read_choice(text, options, labels)}


class _Reply:
    def __init__(self, text: str, options: Options) -> None:
        self._text = text
        self._options = options

    def chosen(self) -> _Indices | None:
        """The options that the firmest evidence points to, or None if there is no evidence."""
        for evidence in self._evidence():
            if evidence:
                return frozenset[int]().union(*(mention.indices for mention in evidence))
        return None

    def opening_answer(self) -> Mention | None:
        """The answer that fills the first line, behind a marker or alone."""
        markers = (
            next(find_markers(self._text, level), None) for level in (Firmness.STATED, Firmness.FAVOURED)
        )
        starts = [m.answer_start for m in markers if m and _FEW_WORDS.fullmatch(self._text, 0, m.start)]
        return next(filter(self._fills_line, filter(None, map(self._announced_at, [*starts, 0]))), None)

    def _evidence(self) -> Iterator[list[Mention]]:
        """Each kind of evidence, firmest first. A statement may be revised, so only the last one counts."""
        text = self._text
        yield self._announced(Firmness.STATED)[-1:]
        lone_lines = list(filter(self._fills_line, self._line_openers))
        yield self._unlisted(line for line in lone_lines if not line.has_text)
        yield self._unlisted(line for line in lone_lines if line.has_text and line.has_label)
        yield self._announced(Firmness.FAVOURED)[-1:]
        mentions = [
            mention
            for mention in self._options.anywhere(text)
            if not is_negated(text, mention.start) and self._stands(mention)
        ]
        yield [mention for mention in mentions if is_endorsed(text, mention.end)]
        yield self._unlisted(self._line_openers)
        suggested = [m for m in self._announced(Firmness.SUGGESTED) if not is_negated(text, m.start)]
        conclusion = _CONCLUSION.search(text, max(0, len(text) - _SHORT_TEXT))
        yield [mention for mention in suggested if conclusion and mention.start >= conclusion.start()]
        yield suggested
        # A long reply names diseases for many reasons, so there a mention needs its label.
        is_pointed = len(text) <= _SHORT_TEXT or any(mention.has_label for mention in mentions)
        if is_pointed and not declines(text):
            yield mentions + self._line_openers

    def _announced(self, firmness: Firmness) -> list[Mention]:
        announced = []
        for _, start in find_markers(self._text, firmness):
            if mention := self._announced_at(start):
                if self._stands(mention) and not self._starts_a_list(mention):
                    announced.append(mention)
            elif firmness is Firmness.STATED and _WITHDRAWAL.match(self._text, start):
                announced.append(Mention(frozenset(), start, start, False, False))
        return announced

    def _announced_at(self, start: int) -> Mention | None:
        mention = self._options.at(self._text, start)
        return mention or self._options.at(self._text, skip(_ARTICLE, self._text, start))

    @cached_property
    def _line_openers(self) -> list[Mention]:
        """The options that start a line, up to where the reply turns to those that it did not choose."""
        text = self._text
        others = _OTHERS_FOLLOW.search(text)
        lines = _LINE.finditer(text, 0, others.start() if others else len(text))
        mentions = filter(None, (self._options.at(text, line.start()) for line in lines))
        return [
            mention
            for mention in mentions
            if mention.indices
            and self._stands(mention)
            and (self._fills_line(mention) or (mention.has_label and _REMARK.match(text, mention.end)))
        ]

    def _unlisted(self, lines: Iterable[Mention]) -> list[Mention]:
        """The lines that stand apart from any echo of the options, or walk through them."""
        return [line for line in lines if line.start not in self._list_places]

    @cached_property
    def _list_places(self) -> dict[int, int]:
        """Each listed line's place in its list, by where the line starts."""
        runs: list[list[Mention]] = []
        for line in self._line_openers:
            if runs and self._continues(runs[-1], line):
                runs[-1].append(line)
            else:
                runs.append([line])
        return {line.start: place for run in runs if len(run) > 1 for place, line in enumerate(run)}

    def _continues(self, run: list[Mention], line: Mention) -> bool:
        last = run[-1]
        is_repeat = any(line.indices & earlier.indices for earlier in run)
        if is_repeat or self._is_label_alone(last) != self._is_label_alone(line):
            return False
        is_next_line = self._text.count("\n", last.end, line.start) == 1
        is_in_order = min(line.indices) > min(last.indices)
        has_same_form = self._fills_line(line) == self._fills_line(last)
        return is_next_line + is_in_order + has_same_form >= 2

    def _starts_a_list(self, mention: Mention) -> bool:
        """Whether a marker is followed by the options in turn, and not by one of them."""
        if self._text.endswith("\n", 0, mention.start):
            return self._list_places.get(mention.start) == 0
        line_break = _LINE_BREAK.match(self._text, mention.end)
        following = line_break and self._options.at(self._text, line_break.end())
        if not (following and mention.has_text and following.has_text and self._fills_line(following)):
            return False
        return following.indices == {index + 1 for index in mention.indices}

    def _is_label_alone(self, line: Mention) -> bool:
        return not line.has_text and self._fills_line(line)

    def _fills_line(self, mention: Mention) -> bool:
        return _LINE_END.match(self._text, mention.end) is not None

    def _stands(self, mention: Mention) -> bool:
        return not (is_rejected(self._text, mention.end) or is_conditional(self._text, mention.end))
