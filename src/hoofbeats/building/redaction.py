"""Takes identifiers out of a story with Presidio. It lowers the risk; it is no legal de-identification."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from presidio_analyzer import EntityRecognizer, Pattern, PatternRecognizer, RecognizerResult
from presidio_analyzer import predefined_recognizers as known

_LEAST_SCORE = 0.4
_WORD = r"[A-ZÀ-Þ](?:[a-zß-ÿ]+|(?=['’][A-Z]))(?:['’-]?[A-ZÀ-Þ][a-zß-ÿ]+)?"
_NAME = rf"(?!(?:Mr|Mrs|Ms|Mx|Miss|Dr|Prof|Nurse)\b)(?:[A-Z]\. ?)*{_WORD}(?:(?: [A-Z]\.)? {_WORD}){{0,2}}"
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?"
_NOT_A_NAME = r"(?!(?:The|This|Our|An?|Case|Patient|Day|Here|However|Briefly)\b)"
_IN_RECORDS = {
    "NAME": [
        rf"(?<=\b(?:Mr|Mrs|Ms|Mx|Miss|Dr|Prof|Nurse)\.? ){_NAME}",
        rf"(?<=\b(?i:name|patient|signed(?: by)?|attending|author|next of kin): ?){_NAME}(?:, {_WORD})?",
        rf"(?<=\b(?i:named|seen by|referred by|wife|husband|daughter|son),? ){_NAME}",
        rf"\b{_NOT_A_NAME}{_WORD}(?: [A-Z]\.)? {_WORD}(?=(?:,| is| was) (?:an? |aged? )?\d+| \((?:MRN|DOB))",
    ],
    "RECORD_NUMBER": [
        r"(?<=\b(?i:MRN|medical record|(?:record|hospital|patient|account|chart|NHS) (?:number|no\.?|id"
        r"|#))(?i: number)?[ :#]{1,4})[A-Z]{0,4}-?\d[\d-]{3,}[A-Z]?"
    ],
    "DATE": [
        rf"\b{_MONTH} \d\d?(?:st|nd|rd|th)?,? \d{{4}}\b",
        rf"\b\d\d?(?:st|nd|rd|th)? (?:of )?{_MONTH},? \d{{4}}\b",
    ],
    "ADDRESS": [rf"\b\d{{1,5}} (?:{_WORD} ){{1,3}}(?:Street|St|Road|Rd|Avenue|Ave|Lane|Drive|Boulevard|Way|Court)\b"],
    "PHONE_NUMBER": [r"(?<![\d.-])(?:\(\d{3}\) ?|\d{3}[-.])\d{3}[-.]\d{4}\b"],
}
_NO_PARSE: Any = None
"""These recognisers match patterns, and need no language model."""
_MANY_DIGITS = re.compile(r"(?:\d[ ().-]{0,2}){9}")
_PIECE = 1200
"""In characters: what a name model reads at once."""


class Redactor:
    def __init__(self, name_model: str | None) -> None:
        self.counts: Counter[str] = Counter()
        self._always: list[EntityRecognizer] = [
            known.EmailRecognizer(),
            known.DateRecognizer(),
            known.UsSsnRecognizer(),
        ]
        self._always += [
            PatternRecognizer(
                entity, patterns=[Pattern(entity, one, 0.6) for one in patterns], global_regex_flags=re.MULTILINE
            )
            for entity, patterns in _IN_RECORDS.items()
        ]
        # These are slow, and only a long number can match them.
        self._on_numbers: list[EntityRecognizer] = [
            known.PhoneRecognizer(),
            known.NhsRecognizer(),
            known.CreditCardRecognizer(),
        ]
        self._find_people: Any = None
        if name_model:
            from hoofbeats.neural.names import load_name_finder

            self._find_people = load_name_finder(name_model)

    def redact(self, text: str, identifiers: Sequence[str] = ()) -> str:
        """`identifiers` are names and numbers known to be this patient's. A name found once goes everywhere."""
        recognisers = [*self._always, *(self._on_numbers if _MANY_DIGITS.search(text) else ())]
        found = [
            one
            for finder in recognisers
            for one in finder.analyze(text, finder.supported_entities, _NO_PARSE)
            if one.score >= _LEAST_SCORE
        ]
        found += self._people(text)
        names = [text[one.start : one.end] for one in found if one.entity_type == "NAME"]
        words = {
            word
            for name in (*identifiers, *names)
            if not re.search(r"\d", name)
            for word in re.findall(r"[^\W\d]{3,}", name)
        }
        listed = [*(one for one in identifiers if len(one) > 3), *words, *map(str.title, words), *map(str.upper, words)]
        if listed:
            own = PatternRecognizer(
                "IDENTIFIER", deny_list=sorted(listed, key=len, reverse=True), global_regex_flags=re.MULTILINE
            )
            found += [one for one in own.analyze(text, ["IDENTIFIER"]) if not _is_an_eponym(text, one.end)]
        pieces, position = [], 0
        for one in sorted(found, key=lambda one: (one.start, -one.end)):
            if one.start >= position:
                pieces += [
                    text[position : one.start],
                    f"[{(kind := one.entity_type.replace('_TIME', '').replace('_', ' ').lower())}]",
                ]
                self.counts[kind] += 1
            position = max(position, one.end)
        return "".join([*pieces, text[position:]])

    def _people(self, text: str) -> Iterator[RecognizerResult]:
        for piece in re.finditer(rf".{{1,{_PIECE}}}(?:\s|\Z)", text, re.S) if self._find_people else ():
            for start, end in self._find_people(piece[0]):
                if not _is_an_eponym(text, piece.start() + end):
                    yield RecognizerResult("NAME", piece.start() + start, piece.start() + end, 1.0)


def _is_an_eponym(text: str, end: int) -> bool:
    return bool(
        re.match(
            r"(?:['’]s?)? (?:disease|syndrome|sign|test|lymphoma|sarcoma|palsy|reflex|score|stain|cells?|cyst)\b",
            text[end : end + 20],
        )
    )
