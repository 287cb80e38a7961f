"""Recognise a question's options in a reply, by label, by text or by both."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from hoofbeats.answers.markers import plain_text
from hoofbeats.answers.patterns import any_of


class Mention(NamedTuple):
    """A place where a reply refers to options: to several if it hedges, to none if its label is unknown."""

    indices: frozenset[int]
    start: int
    end: int
    has_label: bool
    has_text: bool


_IDEOGRAPH = "\u3400-\u9fff"
_WORD = re.compile(rf"[{_IDEOGRAPH}]|[^\W_{_IDEOGRAPH}]+|[+<>≤≥]")
_OPENERS = r"""[ (\[{<"'“‘「]{0,6}"""
_CLOSERS = r"""[)\]}>"'”’」]{0,4}"""
_LABEL = re.compile(
    rf"{_OPENERS}(?P<noun>(?:option|choice|answer|letter|number|no\.|#|选项|第) ?{_OPENERS})?"
    rf"(?P<label>[a-z0-9])(?![a-z0-9]|[-'’+][a-z0-9]|(?<=[0-9])(?:[.,][0-9]|%)|\.[a-z]\.)(?P<closer>{_CLOSERS})",
    re.I,
)
_TEXT_START = re.compile(rf"{_OPENERS}")
_LABEL_TO_TEXT = re.compile(r"[ .:,–—=-]{0,4}(?:(?:which is|i\.e\.,?) )?")
_LABEL_AFTER_TEXT = re.compile(r"\.? ?(?=[(\[])|,? (?:which is |[-–—] )?(?=option|choice)", re.I)
# Words that can follow a whole name, and so show that it has ended.
_AFTER_A_NAME = any_of(
    "is was seems appears fits best would should could might because since as given based due which and or but",
    "the this it here for in if not only rather over vs versus explains matches remains represents",
    "correct incorrect most being considering although though while so that therefore",
)
_NAME_ENDS = re.compile(rf"(?! ?[a-z0-9]|-[a-z0-9])| {_AFTER_A_NAME}\b", re.I)
_LETTER_IN_A_NAME = re.compile(
    r"\.? ?"
    + any_of(
        "cells? lymph(?:ocyte|oblastic)s? dimer symptoms reactive peptide virus diff(?:icile)? coli pylori",
        "albicans auris jejuni perfringens botulinum trachomatis cereus burgdorferi fumigatus baumannii",
        "faecalis histolytica influenzae pertussis henselae neoformans fragilis anthracis burnetii",
    )
    + r"\b",
    re.I,
)
_NEXT_WORD = re.compile(r"\.? ([a-z]+)", re.I)
_JOINER = re.compile(
    r"""["']?[ (]{0,2}(?:[,.;]? ?(?:and/or|or|and|vs\.?|versus)\b,?|[,/&+|]|或者?|和|与|及|还是)"""
    r"(?: (?:possibly|maybe|perhaps|probably|else|also)\b)?",
    re.I,
)
_STARTS_A_CLAUSE = re.compile(r" (?:is|are|was|would|does|do|can|cannot|has|lacks)\b|不|错", re.I)


class Options:
    def __init__(self, texts: Sequence[str], labels: str) -> None:
        self._labels = labels[: len(texts)].upper()
        self._words = [_words(plain_text(text)) for text in texts]
        self._first_words = {words[0] for words in self._words if words}
        self._longest = max(map(len, self._words), default=0)

    def at(self, text: str, position: int) -> Mention | None:
        """What the text refers to from this position on, with any other option that it adds as a hedge."""
        mention = self._one_at(text, position)
        for _ in self._words:
            joiner = mention and _JOINER.match(text, mention.end)
            other = joiner and self._one_at(text, joiner.end())
            if not (mention and joiner and other and other.indices):
                break
            if "," in joiner[0] and "or" not in joiner[0] and _STARTS_A_CLAUSE.match(text, other.end):
                break  # "B, and C is wrong"
            mention = mention._replace(indices=mention.indices | other.indices, end=other.end)
        return mention

    def anywhere(self, text: str) -> Iterator[Mention]:
        """Every reference in running text. A letter counts only where it cannot be part of a name."""
        end = 0
        for word in _WORD.finditer(text):
            start, folded = word.start(), word[0].casefold()
            could_start = (
                folded in self._first_words or folded in ("option", "choice", "选") or len(folded) == 1
            )
            if start < end or not could_start or text[start - 1 : start] in ("-", "'", "’"):
                continue
            mention = self.at(text, start)
            if mention and mention.indices and (mention.has_text or _is_plainly_a_label(text, start)):
                end = mention.end
                yield mention

    def _one_at(self, text: str, position: int) -> Mention | None:
        by_text, by_label = self._by_text(text, position), self._by_label(text, position)
        if by_text and (by_label is None or by_text.end > by_label.end):
            bracket = _LABEL_AFTER_TEXT.match(text, by_text.end)
            label = bracket and self._by_label(text, bracket.end())
            return _together(label, by_text) if label and label.indices else by_text
        return by_label

    def _by_label(self, text: str, position: int) -> Mention | None:
        found = _LABEL.match(text, position)
        if found is None or found["label"].isdigit() != self._labels[:1].isdigit():
            return None
        index = self._labels.find(found["label"].upper())
        label = Mention(frozenset([index] if index >= 0 else []), position, found.end(), True, False)
        gap = _LABEL_TO_TEXT.match(text, found.end())
        named = gap and self._by_text(text, gap.end())
        is_set_off = bool(found["noun"] or found["closer"])
        # In "a stroke" and "B cell lymphoma" the letter is a word, unless it labels that very text.
        if named and (
            is_set_off or gap and gap[0].strip() or (index in named.indices and found["label"] != "a")
        ):
            return _together(label, named)
        return label if is_set_off or self._stands_alone(found, index) else None

    def _stands_alone(self, found: re.Match[str], index: int) -> bool:
        text, end, label = found.string, found.end(), found["label"]
        if _LETTER_IN_A_NAME.match(text, end):
            return False
        following = _NEXT_WORD.match(text, end)
        if following is None:
            return _NAME_ENDS.match(text, end) is not None
        if text[end] == ".":
            return True
        could_be_a_word = label in "AI" or not label.isupper()
        return not could_be_a_word or (index >= 0 and _follows_no_article(text, end))

    def _by_text(self, text: str, position: int) -> Mention | None:
        """The longest option text that starts here and is not the start of a longer name."""
        opening = _TEXT_START.match(text, position)
        first = _WORD.match(text, opening.end() if opening else position)
        if first is None or first[0].casefold() not in self._first_words:
            return None
        found = list(islice(_WORD.finditer(text, first.start()), self._longest))
        words = tuple(word[0].casefold() for word in found)
        fits = [option for option in self._words if option and option == words[: len(option)]]
        longest = max(fits, key=len, default=())
        if not longest or not _NAME_ENDS.match(text, end := found[len(longest) - 1].end()):
            return None
        indices = frozenset(index for index, option in enumerate(self._words) if option == longest)
        return Mention(indices, position, end + text.startswith((")", "]", '"'), end), False, True)


def _words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(text.casefold()))


def _follows_no_article(text: str, position: int) -> bool:
    return _NAME_ENDS.match(text, position) is not None and not text.startswith(
        (" most", " best", " correct"), position
    )


def _together(label: Mention, text: Mention) -> Mention:
    """A label with another option's text refers to both, and so chooses neither."""
    indices = (
        label.indices if label.indices and label.indices <= text.indices else label.indices | text.indices
    )
    return Mention(indices, min(label.start, text.start), max(label.end, text.end), True, True)


_PLAIN_LABEL = re.compile(
    r"option|choice|选项|(?<=[(\[])[A-Z][)\]]|(?<![a-z] )[A-Z](?:\)| (?:is|seems|fits|best|would)\b|(?=[\u3400-\u9fff]))",
    re.I,
)


def _is_plainly_a_label(text: str, position: int) -> bool:
    return _PLAIN_LABEL.match(text, position) is not None
