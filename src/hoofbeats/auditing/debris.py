"""What does not belong in one patient's story: the remains of a web page, and other patients."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from hoofbeats.auditing.endings import cut_short, is_closed
from hoofbeats.auditing.screening import Hits
from hoofbeats.records import Case

# These patterns are for Polars, whose matcher takes linear time and is many times faster than Python's on long texts.
_PAGE_TEXT = (
    r"(?i:(?:full[ -]size|view (?:larger?|full|original)|download(?: full-size| high-res)?|enlarge|zoom) "
    r"(?:image|table|figure|pdf|slide|powerpoint)"
    r"|open in (?:a )?(?:separate window|new (?:tab|window)|figure viewer)|click here|back to top"
    r"|skip to (?:main )?content"
    r"|accept (?:all )?cookies|(?:cookie|privacy) policy|all rights reserved|google scholar|\[(?:pubmed|crossref)\]"
    r"|creative commons|https?://\w+)"
)
_MARKUP = (
    r"</?(?:p|br|div|span|a|b|i|em|strong|su[bp]|td|tr|table|img|li|ul|h[1-6]|xref|italic)(?: [^<>]*=[^<>]*| ?/)?>"
    r"|&(?:nbsp|amp|lt|gt|quot|#\d+|#x[0-9a-fA-F]+);|\\documentclass|\x1b\["
)
_BROKEN_ENCODING = r"\x{FFFD}|â€|[ÂÃ][\x{A0}-\x{BF}]"
_SECOND_PATIENT = (
    r"\b(?:(?i:case|patient)(?: report| no\.?| number)? #?(?:2|[Tt]wo|II|B)|(?i:second (?:case|patient)))\b[ .,–-]?\w*"
)
_A_NUMBER_OF_SOMETHING = re.compile(
    r"(?:2|[Tt]wo|B)(?:[.,–-]\d|[ -](?:second|minute|hour|day|week|month|year|time|dose|unit|mg|cell|h\b|l\b))"
)
_GLUED_ON = re.compile(r"\S ([A-Z][a-z]+(?: [a-z]+){2,4})$")
_TEXTS_AT_ONCE = 2_000
_FEWEST_REPEATS, _LEAST_SHARE = 5, 0.05


def debris(cases: Sequence[Case]) -> Hits:
    return ((case, found[0]) for case, found in _matches(cases, _debris_pattern(cases)))


def several_patients(cases: Sequence[Case]) -> Hits:
    for case, found in _matches(cases, _SECOND_PATIENT):
        if real := [words for words in found if not _A_NUMBER_OF_SOMETHING.search(words)]:
            yield case, real[0]


def unfinished(cases: Sequence[Case]) -> Hits:
    """Texts that do not end as a sentence does, in a set where most do, and that nothing else explains."""
    open_ended = [at for at, case in enumerate(cases) if case.text.strip() and not is_closed(case.text)]
    explained = set(cut_short([case.text for case in cases]))
    suspects = [cases[at] for at in open_ended if at not in explained]
    in_debris = {case.id for case, _ in _matches(suspects, rf"(?:{_debris_pattern(cases)})\s*$")}
    suspects = [case for case in suspects if case.id not in in_debris]
    if len(suspects) < len(cases) - len(open_ended):
        yield from ((case, case.text.rstrip()[-40:]) for case in suspects)


def _debris_pattern(cases: Sequence[Case]) -> str:
    return "|".join([_PAGE_TEXT, _MARKUP, _BROKEN_ENCODING, *_boilerplate(cases)])


def _boilerplate(cases: Sequence[Case]) -> list[str]:
    """Phrases that many texts have stuck to the end of a line, outside any sentence: some publisher's link text."""
    counts = Counter[str]()
    for case in cases:
        ends = (_GLUED_ON.search(line[-60:].rstrip()) for line in case.text.split("\n"))
        counts.update({found[1] for found in ends if found})
    fewest = max(_FEWEST_REPEATS, _LEAST_SHARE * len(cases))
    return [phrase for phrase, count in counts.most_common(10) if count >= fewest]


def _matches(cases: Sequence[Case], pattern: str) -> Iterator[tuple[Case, list[str]]]:
    import polars

    for start in range(0, len(cases), _TEXTS_AT_ONCE):
        batch = cases[start : start + _TEXTS_AT_ONCE]
        found = polars.Series([case.text for case in batch], dtype=polars.String).str.extract_all(pattern).to_list()
        yield from ((case, own) for case, own in zip(batch, found, strict=True) if own)
