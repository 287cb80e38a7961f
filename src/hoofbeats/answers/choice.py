"""Read which option of a multiple-choice question a reply chose."""

import re
from collections.abc import Iterator, Sequence

from hoofbeats.answers.markers import Firmness, find_markers
from hoofbeats.answers.markup import plain_text
from hoofbeats.answers.no_answer import declines
from hoofbeats.answers.option_lines import OptionLines
from hoofbeats.answers.options import Mention, Options
from hoofbeats.answers.patterns import skip
from hoofbeats.answers.stance import is_endorsed, is_negated, stands

LETTERS = "ABCDEFGHIJ"

_ARTICLE = re.compile(r"(?:an?|the) ", re.I)
_NO_OPTION = re.compile(r"\W{0,3}(?:none|neither|以上)", re.I)
_NEXT_QUESTION = re.compile(r"\n(?:question|q|case|user|human|问题)(?: ?\d+)?:", re.I)
_CONCLUSION = re.compile(r"\b(?:however|but|therefore|thus|hence|so|overall)\b(?:[^.\n]|(?<=\b\w)\.)*\W*\Z", re.I)
_FEW_WORDS = re.compile(r"\W*(?:\w+ ){0,3}")
_SHORT_TEXT = 300  # characters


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


def read_cut_off_choice(text: str, options: Sequence[str], labels: str = LETTERS) -> int | None:
    """A reply that was cut off may have been about to change its mind, unless it began with a bare answer."""
    return read_choice(text.partition("\n")[0], options, labels) if is_bare_choice(text, options, labels) else None


class _Reply:
    def __init__(self, text: str, options: Options) -> None:
        self._text = text
        self._options = options
        self._lines = OptionLines(text, options)

    def chosen(self) -> set[int] | None:
        """The options that the firmest evidence points to, or None if there is no evidence."""
        firmest = next(filter(None, self._evidence()), None)
        return {index for mention in firmest for index in mention.indices} if firmest else None

    def opening_answer(self) -> Mention | None:
        """The answer that fills the first line, behind a marker or alone."""
        start = 0
        for firmness in (Firmness.FAVOURED, Firmness.STATED):
            marker = next(find_markers(self._text, firmness), None)
            if marker and _FEW_WORDS.fullmatch(self._text, 0, marker.start):
                start = marker.answer_start
        mention = self._announced_at(start)
        return mention if mention and self._lines.ends_line(mention) else None

    def _evidence(self) -> Iterator[list[Mention]]:
        """Each kind of evidence, firmest first. A statement may be revised, so only the last one counts."""
        text, lines = self._text, self._lines
        yield self._announced(Firmness.STATED)[-1:]

        labelled_lines = [line for line in lines.unlisted if line.has_label and lines.ends_line(line)]
        yield [line for line in labelled_lines if not line.has_text]
        yield labelled_lines
        yield self._announced(Firmness.FAVOURED)[-1:]

        mentions = [
            mention
            for mention in self._options.anywhere(text)
            if stands(text, mention.end) and not is_negated(text, mention.start)
        ]
        yield [mention for mention in mentions if is_endorsed(text, mention.end)]
        yield lines.unlisted

        suggested = [mention for mention in self._announced(Firmness.SUGGESTED) if not is_negated(text, mention.start)]
        if conclusion := _CONCLUSION.search(text, max(0, len(text) - _SHORT_TEXT)):
            yield [mention for mention in suggested if mention.start >= conclusion.start()]
        yield suggested

        # A long reply names diseases for many reasons, so there a mention needs its label.
        is_pointed = len(text) <= _SHORT_TEXT or any(mention.has_label for mention in mentions)
        if is_pointed and not declines(text):
            yield mentions + lines.all

    def _announced(self, firmness: Firmness) -> list[Mention]:
        announced = []
        for _, start in find_markers(self._text, firmness):
            if mention := self._announced_at(start):
                if stands(self._text, mention.end) and not self._lines.starts_a_list(mention):
                    announced.append(mention)
            elif firmness is Firmness.STATED and _NO_OPTION.match(self._text, start):
                announced.append(Mention(frozenset(), start, start, has_label=False, has_text=False))
        return announced

    def _announced_at(self, start: int) -> Mention | None:
        mention = self._options.at(self._text, start)
        return mention or self._options.at(self._text, skip(_ARTICLE, self._text, start))
