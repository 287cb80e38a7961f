"""Makes a case's options fair: alike in style, all different, and in an order that says nothing."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from hoofbeats.digests import seeded_number
from hoofbeats.records import Case

_TYPOGRAPHY = str.maketrans("‘’“”‐‑–—", "''\"\"----")
_CAPITALISED = re.compile(r"\b[^\W\d_]{2,}\b")
_LONGEST_ACRONYM = 6
_PLACEHOLDER = re.compile(
    r"(?:(?:the )?(?:final )?diagnosis:? (?:is |was )?)?"
    r"(?:n/?a|none|null|nan|unknown|unspecified|undetermined|unclear|undiagnosed|pending|tbd"
    r"|not (?:\w+ )?(?:specified|provided|stated|mentioned|given|available|applicable|known|determined|found)\b.*"
    r"|no (?:\w+ ){0,2}diagnosis\b.*|<.*>)",
    re.IGNORECASE,
)


def without_full_stop(text: str) -> str:
    return text.strip().rstrip(". ")


def _with_plain_marks(text: str) -> str:
    return " ".join((text if text.isascii() else text.translate(_TYPOGRAPHY)).split())


def in_plain_style(option: str) -> str:
    """Sentence case, plain quotes and dashes, and no final full stop. Acronyms keep their capitals."""
    text = without_full_stop(_with_plain_marks(option))
    if text.isupper() and len(text) > _LONGEST_ACRONYM and " " in text:
        text = text.lower()
    if not text[1:].islower():
        text = _CAPITALISED.sub(lambda word: word[0].lower() if word[0].istitle() else word[0], text)
    return text[:1].upper() + text[1:]


def comparable(option: str) -> str:
    return without_full_stop(_with_plain_marks(option).casefold())


def is_real_diagnosis(gold: str) -> bool:
    return any(map(str.isalnum, gold)) and not _PLACEHOLDER.fullmatch(without_full_stop(gold))


def fault_in(options: Sequence[str]) -> str | None:
    distinct = set(map(comparable, options))
    if "" in distinct:
        return "empty option"
    return "repeated option" if len(distinct) < len(options) else None


def shuffled(case: Case, seed: int) -> Case:
    """The order depends on the seed and the case's text, not on its place in the file."""
    remaining = list(range(len(case.options)))
    order = []
    number = seeded_number(seed, case.text or case.id)
    while remaining:
        number, choice = divmod(number, len(remaining))
        order.append(remaining.pop(choice))
    return replace(case, options=tuple(case.options[at] for at in order), gold_index=order.index(case.gold_index))
