"""Recognise a question's options in a reply, by label, by text or by both."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from hoofbeats.answers.labels import CONNECTIVE, OPENING, is_label_in_running_text, label_at
from hoofbeats.answers.markup import plain_text
from hoofbeats.answers.patterns import any_of, skip


class Mention(NamedTuple):
    """A place where a reply refers to options: to several if it hedges, to none if its label is unknown."""

    indices: frozenset[int]
    start: int
    end: int
    has_label: bool
    has_text: bool


_IDEOGRAPHS = "\u3400-\u9fff"
_WORD = re.compile(rf"([{_IDEOGRAPHS}]|[^\W_{_IDEOGRAPHS}]+|[+<>≤≥])(?:['’]s\b)?")
_TEXT_ENDS = re.compile(rf"[)\]\"”]|(?![ -]?[a-z0-9])|(?= (?:{CONNECTIVE}|best|most|\w[.)])(?!\w))", re.I)
_LABEL_TO_TEXT = re.compile(r"[ .:,–—=-]{1,4}(?:(?:which is|i\.e\.,?) )?", re.I)
_TEXT_TO_LABEL = re.compile(r"\.? ?(?=[(\[].[)\]])|,? (?:which is |[-–—] |\()?(?=option|choice)", re.I)
_CONFIDENCE = re.compile(r" \([\d.]{1,5} ?%?\)")
_PERHAPS = any_of("possibly maybe perhaps probably else")
_OR = any_of(rf"(?:or_|and_)?{_PERHAPS} and/or or vs\.? versus")
_JOINER = re.compile(
    rf"(?P<firm>[.,;]? ?\(?{_OR}\b[.,]?| and\b| ?[/&+|或和与及]者?|还是)|[,;](?: and\b)?|\.?(?= )", re.I
)
_OWN_CLAUSE = re.compile(r"[ :]+(?!and\b|or\b|are (?:both|all|correct))[a-z]{2}|[不错]", re.I)


class Options:
    def __init__(self, texts: Sequence[str], labels: str) -> None:
        self._texts = texts
        self._labels = labels[: len(texts)].upper()

    def at(self, text: str, position: int) -> Mention | None:
        """What a plain text refers to at this position, with any other option that it adds as a hedge."""
        mention = self.one_at(text, position)
        for _ in self._texts:
            other = self._hedge_after(text, mention) if mention and mention.indices else None
            if not (mention and other):
                break
            mention = mention._replace(indices=mention.indices | other.indices, end=other.end)
        return mention

    def anywhere(self, text: str) -> Iterator[Mention]:
        """Every reference to an option in running text."""
        end = 0
        for word in _WORD.finditer(text):
            start = word.start()
            if start < end or text[start - 1 : start] in ("-", "'", "’"):
                continue
            is_label = is_label_in_running_text(text, start)
            if is_label or word[1].casefold() in self._first_words or word[0] in self._labels:
                mention = self.at(text, start)
                if mention and mention.indices and (is_label or mention.has_text):
                    end = mention.end
                    yield mention

    @cached_property
    def _words(self) -> list[list[str]]:
        return [_WORD.findall(plain_text(text).casefold()) for text in self._texts]

    @cached_property
    def _first_words(self) -> set[str]:
        return {words[0] for words in self._words if words}

    def _hedge_after(self, text: str, mention: Mention) -> Mention | None:
        joiner = _JOINER.match(text, skip(_CONFIDENCE, text, mention.end))
        other = joiner and self.one_at(text, joiner.end())
        if not (joiner and other and other.indices):
            return None
        # After a mere comma or space, an option may start a clause of its own: "B, and C is wrong".
        is_listed = (other.has_label or "," in joiner[0]) and not _OWN_CLAUSE.match(text, other.end)
        return other if joiner["firm"] or is_listed else None

    def one_at(self, text: str, position: int) -> Mention | None:
        labelled = self._by_label(text, position)
        if labelled and labelled.indices and labelled.end == len(text):
            return labelled  # the usual case, which needs no look at the options' texts
        named = self._by_text(text, position)
        if named is None or (labelled and labelled.indices and labelled.end >= named.end):
            return labelled or named
        gap = _TEXT_TO_LABEL.match(text, named.end)
        label = gap and self._by_label(text, gap.end(), with_text=False)
        return self._together(label, named) if label and label.indices else named

    def _by_label(self, text: str, position: int, *, with_text: bool = True) -> Mention | None:
        label = label_at(text, position)
        if label is None or label.symbol.isdigit() != self._labels[:1].isdigit():
            return None
        indices = frozenset(index for index, symbol in enumerate(self._labels) if symbol == label.symbol)
        mention = Mention(indices, position, label.end, has_label=True, has_text=False)
        named = self._by_text(text, skip(_LABEL_TO_TEXT, text, label.end)) if with_text else None
        if named and indices & named.indices:
            return self._together(mention, named)
        if not label.stands_alone:
            return None
        # In "B. Gout is unlikely", the text is the next sentence's subject.
        if named and not _OWN_CLAUSE.match(text, named.end):
            return self._together(mention, named)
        return mention

    def _by_text(self, text: str, position: int) -> Mention | None:
        """The longest option text that starts here, unless it only starts a longer name."""
        first = _WORD.match(text, skip(OPENING, text, position))
        if first is None or first[1].casefold() not in self._first_words:
            return None
        found = list(islice(_WORD.finditer(text, first.start()), max(map(len, self._words))))
        words = [word[1].casefold() for word in found]
        longest = max((option for option in self._words if option == words[: len(option)]), key=len, default=[])
        ending = longest and _TEXT_ENDS.match(text, found[len(longest) - 1].end())
        if not ending:
            return None
        indices = frozenset(index for index, option in enumerate(self._words) if option == longest)
        return Mention(indices, position, ending.end(), has_label=False, has_text=True)

    def _together(self, label: Mention, named: Mention) -> Mention:
        """A label with another option's text refers to both, unless its own text starts the same way."""
        words = self._words[min(named.indices)]
        agrees = any(self._words[index][: len(words)] == words for index in label.indices)
        indices = label.indices if agrees else label.indices | named.indices
        start, end = min(label.start, named.start), max(label.end, named.end)
        return Mention(indices, start, end, has_label=True, has_text=True)
