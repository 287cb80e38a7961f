"""Tell one disease from several, so that naming more of them in one place never pays."""

import re
from collections.abc import Iterator

from hoofbeats.answers.differential.brackets import outside_brackets
from hoofbeats.answers.differential.wording import LIKELY, any_of, ends_as_disease, sounds_clinical

LONGEST_NAME = 400
"""Characters. Looking no further keeps the time linear in the length of a reply."""

_ALTERNATIVE = any_of(r"or and/\s?or or/and vs\.? versus v\. alternatively")
_SEPARATOR = re.compile(
    rf"(?=[ ,;/])(?:,? (?P<alternative>{_ALTERNATIVE}|[/|]),? |(?P<semicolon>;) ?"
    r"|,? (?P<addition>and|plus|[&+]) |(?P<comma>,) |(?P<slash>/) ?)",
    re.I,
)
_SET_PHRASE = re.compile(
    any_of(
        "with_(?:and/)?or_without graft_v[a-z.]+_(?:host|leuk) host_v[a-z.]+_graft",
        "qu[a-z]+tative_(?:and/)?or_qu[a-z]+tative (?:one|two|three)_or_more and/or_epileptic",
        "leuka?emia/lymphoma lymphoma/leuka?emia",
    ),
    re.I,
)
_FEATURES_FOLLOW = re.compile(r" with(?:out)? ", re.I)
_COMPLEMENT_FOLLOWS = re.compile(r" (?:with|without|of|to|in|by) ", re.I)
_QUALIFIER = re.compile(
    any_of("with without due secondary_to associated caused complicated type subtype susceptibility in of")
    + r"\b",
    re.I,
)
_SUBTYPE = r"(?:type|stage|grade) \w{1,4}"
_ADJECTIVE = any_of(
    r"\w+(?:al|ic|ous|ary|ive|ar|ile|ant|ent|ed|oid|-) acute severe mild left right pure hodgkin(?:'s)?"
)
_MODIFIER = re.compile(rf"{_SUBTYPE}|{_ADJECTIVE}(?:, {_ADJECTIVE})*", re.I)
_AFTER_MODIFIER = re.compile(rf"(?:{_SUBTYPE}|\S+)( .+)", re.I)
_AFTER_EPONYM = re.compile(r"\S+( (?:disease|syndrome))", re.I)
_NAMED_OUTRIGHT = re.compile(r"(?:disease|syndrome|deficiency|\))$", re.I)
_HEDGING_WORD = re.compile(rf"(?:(?:less|most) )?(?:{LIKELY}|perhaps|maybe) (?!due|secondary|caused|from)")
_BRACKET = re.compile(r" ?\(([^()]*)\)")
_BRACKETED_HEDGE = re.compile(rf"^{_ALTERNATIVE},? |(?<!with) (?:{_ALTERNATIVE}|/) ", re.I)


def first_disease(line: str) -> str:
    """The first of the diseases that a line lists or hedges between. One name stays whole."""
    line = line.strip()
    first = next(split_diseases(line), line)
    return _BRACKET.sub(_unless_hedged, first) if "(" in first else first


def split_diseases(line: str) -> Iterator[str]:
    """Each disease of a line that may name several."""
    if not _SEPARATOR.search(line):
        yield line
        return
    line = line[:LONGEST_NAME]
    set_phrases = [range(*phrase.span()) for phrase in _SET_PHRASE.finditer(line)]
    separators = [
        separator
        for separator in outside_brackets(_SEPARATOR, line)
        if not any(separator.start() in phrase for phrase in set_phrases)
    ]
    ends = [separator.start() for separator in separators[1:]] + [len(line)]
    start = 0
    for index, separator in enumerate(separators):
        left, right = line[start : separator.start()].strip(), line[separator.end() : ends[index]]
        closer = next((later for later in separators[index + 1 :] if later.lastgroup != "comma"), None)
        if not left:
            start = separator.end()
        elif _divides(separator.lastgroup, left, right, closer.lastgroup if closer else None):
            yield left + _shared_head(left, right) if separator.lastgroup == "alternative" else left
            start = separator.end()
    if last := line[start:].strip():
        yield last


def _divides(separator: str | None, left: str, right: str, closer: str | None) -> bool:
    """Whether a separator stands between two diseases. `closer` is what ends its run of commas."""
    match separator:
        case "semicolon":
            return True
        case "alternative":
            # "Myopathy with rigid or curved spine" offers a choice of features, not of diseases.
            return not _FEATURES_FOLLOW.search(left) or ends_as_disease(right) or _is_new_name(right)
        case "slash":
            return _are_two_diseases(left, right) and (
                (" " in left) == (" " in right) or _is_new_name(right) or _is_named_outright(left)
            )
        case "addition":
            return not _COMPLEMENT_FOLLOWS.search(left) and _are_two_diseases(left, right)
        case _:
            return _comma_divides(left, right, closer)


def _comma_divides(left: str, right: str, closer: str | None) -> bool:
    if _QUALIFIER.match(right) or _MODIFIER.fullmatch(right) or _MODIFIER.fullmatch(left):
        return False
    if _HEDGING_WORD.match(right) or (_is_new_name(right) and sounds_clinical(left)):
        return True
    if _FEATURES_FOLLOW.search(left):
        return _is_named_outright(right)
    if closer == "alternative" and "," not in left:
        return True
    if closer == "addition":
        return "," not in left and _are_two_diseases(left, right)
    return sounds_clinical(left) and ends_as_disease(right)


def _are_two_diseases(left: str, right: str) -> bool:
    return ends_as_disease(left) and ends_as_disease(right)


def _is_new_name(text: str) -> bool:
    """A capital after a separator starts a new name, unless it starts "Beemer type" or "GJB2-related"."""
    return text[:1].isupper() and (
        ends_as_disease(text) or (sounds_clinical(text) and not text.endswith(("type", "related", "form")))
    )


def _is_named_outright(text: str) -> bool:
    return _NAMED_OUTRIGHT.search(text) is not None


def _shared_head(left: str, right: str) -> str:
    """What "viral" borrows in "viral or bacterial pneumonia", and "Fabry" in "Fabry or Pompe disease"."""
    if sounds_clinical(left):
        return ""
    if _MODIFIER.fullmatch(left):
        head = _AFTER_MODIFIER.fullmatch(right)
    else:
        head = None if " " in left else _AFTER_EPONYM.fullmatch(right)
    return head[1] if head else ""


def _unless_hedged(bracket: re.Match[str]) -> str:
    """The grader takes a bracket for a synonym, so one that holds rival diagnoses has to go."""
    return "" if _BRACKETED_HEDGE.search(bracket[1]) else bracket[0]
