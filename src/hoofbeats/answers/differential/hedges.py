"""Tell one disease from several, so that naming more of them in one place never pays."""

import re
from collections.abc import Iterator
from itertools import islice

from hoofbeats.answers.differential.brackets import outside_brackets
from hoofbeats.answers.differential.wording import (
    LIKELY,
    ends_as_disease,
    is_named_outright,
    sounds_clinical,
)
from hoofbeats.answers.patterns import any_of

LONGEST_NAME = 400
"""Characters. Looking no further keeps the time linear in the length of a reply."""

_MOST_SEPARATORS = 24

_CONJUNCTIONS = {
    **dict.fromkeys(["or", "vs", "vs.", "v.", "versus", "alternatively", "/", "|"], "alternative"),
    **dict.fromkeys(["and/or", "and/ or", "or/and"], "and_or"),
    **dict.fromkeys(["and", "plus", "&", "+", "as well as"], "addition"),
}
_PUNCTUATION = {",": "comma", ";": "semicolon", "|": "semicolon", "/": "slash"}
_CONJUNCTION = "|".join(map(re.escape, _CONJUNCTIONS))
_ALTERNATIVE = "|".join(re.escape(word) for word, kind in _CONJUNCTIONS.items() if kind != "addition")
_SEPARATOR = re.compile(
    rf", (?:({_CONJUNCTION}),? )?| ({_CONJUNCTION}),? |[;|/] ?|(?<=[a-z]{{3}}),(?=[a-z])", re.I | re.A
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
    any_of(
        r"with without due secondary_to associated caused complicated type",
        r"subtype susceptibility in of NOS \w+_form",
    )
    + r"\b",
    re.I,
)
_SUBTYPE = r"(?:type|stage|grade) \w{1,4}"
_ADJECTIVE = any_of(
    r"\w+(?:al|ic|ous|ary|ive|ar|ile|ory|ant|(?<!m)ent|ed|oid|-) acute",
    r"severe mild left right pure hodgkin(?:'s)?",
)
_ENDS_IN_ADJECTIVE = re.compile(rf"(?<!,) {_ADJECTIVE}$", re.I)
_MODIFIERS = re.compile(rf"{_SUBTYPE}|{_ADJECTIVE}(?:, {_ADJECTIVE})*", re.I)
_AFTER_MODIFIER = re.compile(rf"(?:{_SUBTYPE}|\S+)( .+)", re.I)
_AFTER_EPONYM = re.compile(r"\S+( (?:disease|syndrome))", re.I)
_NAMES_A_VARIANT = re.compile(r"(?:type|related|associated|form|variant|onset)\.?$", re.I)
_HEDGING_WORD = re.compile(rf"(?:(?:less|most) )?(?:{LIKELY}|perhaps|maybe) (?!due|secondary|caused|from)")
_BRACKET = re.compile(r" ?[(\[]([^()\[\]]*)[)\]]")
_LIST_MARK = re.compile("[,;/] ?")
_BRACKETED_HEDGE = re.compile(rf"(?:^|(?<!with) )(?:{_ALTERNATIVE}),? ", re.I)


def first_disease(line: str) -> str:
    """The first of the diseases that a line lists or hedges between. One name stays whole."""
    line = line.strip()
    first = next(split_diseases(line), line) if _SEPARATOR.search(line) else line
    return _BRACKET.sub(_unless_hedged, first) if "(" in first or "[" in first else first


def split_diseases(line: str, *, is_enumeration: bool = False) -> Iterator[str]:
    """Each disease of a line that may name several, or that is known to (`is_enumeration`)."""
    line = line[:LONGEST_NAME]
    separators = _separators(line)
    ends = [separator.start() for separator in separators[1:]] + [len(line)]
    parts = [line[separator.end() : end] for separator, end in zip(separators, ends, strict=False)]
    kinds = list(map(_kind, separators))
    start = 0
    for index, separator in enumerate(separators):
        left, right = line[start : separator.start()].strip(), parts[index]
        if not left:
            start = separator.end()
        elif _divides(left, kinds[index:], parts[index:]) or (
            is_enumeration and _enumerates(left, kinds[index], right)
        ):
            yield left + _shared_head(left, right) if kinds[index] in ("alternative", "and_or") else left
            start = separator.end()
    if last := line[start:].strip():
        yield last


def _separators(line: str) -> list[re.Match[str]]:
    set_phrases = [range(*phrase.span()) for phrase in _SET_PHRASE.finditer(line)]
    found = islice(outside_brackets(_SEPARATOR, line), _MOST_SEPARATORS)
    return [separator for separator in found if not any(separator.start() in span for span in set_phrases)]


def _kind(separator: re.Match[str]) -> str:
    conjunction = separator[1] or separator[2]
    return _CONJUNCTIONS[conjunction.lower()] if conjunction else _PUNCTUATION[separator[0][0]]


def _divides(left: str, kinds: list[str], parts: list[str]) -> bool:
    """Whether a name ends with `left`, given each later separator's kind and the text that follows it."""
    right = parts[0]
    match kinds[0]:
        case "semicolon":
            return True
        case "and_or" if not sounds_clinical(left) and right[:1].islower():
            return False  # "breast and/or ovarian cancer syndrome"
        case "alternative" | "and_or":
            # "Myopathy with rigid or curved spine" offers a choice of features, not of diseases.
            return not _FEATURES_FOLLOW.search(left) or ends_as_disease(right) or _is_new_name(right)
        case "slash":
            are_alike = (" " in left) == (" " in right)
            is_set_apart = are_alike or _is_new_name(right) or is_named_outright(left)
            return is_set_apart and _are_two_diseases(left, right)
        case "addition":
            # No one name strings three diseases together with "and".
            is_chain = kinds[1:2] == ["addition"] and all(map(ends_as_disease, [left, *parts[:2]]))
            return is_chain or _addition_divides(left, right)
        case _:
            return _comma_divides(left, kinds, parts)


def _enumerates(left: str, kind: str, right: str) -> bool:
    """Where several diseases were announced, less evidence is needed that a name has ended."""
    return sounds_clinical(right) and (kind == "comma" or (kind == "addition" and sounds_clinical(left)))


def _addition_divides(left: str, right: str) -> bool:
    """An "and" mostly joins the parts of one name, as in "leiomyomatosis and renal cell cancer"."""
    if _COMPLEMENT_FOLLOWS.search(left) or not _are_two_diseases(left, right):
        return False
    return is_named_outright(left) or (" " not in left and not right.lower().endswith("syndrome"))


def _comma_divides(left: str, kinds: list[str], parts: list[str]) -> bool:
    right = _FEATURES_FOLLOW.split(parts[0])[0]
    if _QUALIFIER.match(right) or _MODIFIERS.fullmatch(right) or _MODIFIERS.fullmatch(left):
        return False
    if _HEDGING_WORD.match(right):
        return True
    if _FEATURES_FOLLOW.search(left):
        return is_named_outright(right)
    commas = next((index for index, kind in enumerate(kinds) if kind != "comma"), None)
    if commas is not None and kinds[commas] == "alternative" and "," not in left:
        return True
    if commas is not None and kinds[commas] == "addition" and not is_named_outright(left):
        # Syndromes are named for their features: "encephalopathy, lactic acidosis, and stroke-like episodes".
        return "," not in left and all(map(ends_as_disease, [left, *parts[: commas + 1]]))
    return sounds_clinical(left) and (ends_as_disease(right) or _is_new_name(right))


def _are_two_diseases(left: str, right: str) -> bool:
    return ends_as_disease(left) and ends_as_disease(right) and "overlap" not in right.lower()


def _is_new_name(text: str) -> bool:
    """A capital after a separator starts a new name, unless it starts "Beemer type" or "KIT mutation"."""
    return text[:2].istitle() and sounds_clinical(text) and not _NAMES_A_VARIANT.search(text)


def _shared_head(left: str, right: str) -> str:
    """What "viral" borrows in "viral or bacterial pneumonia", and "Fabry" in "Fabry or Pompe disease"."""
    head = None
    if sounds_clinical(left):
        if _ENDS_IN_ADJECTIVE.search(left) and _MODIFIERS.fullmatch(right.partition(" ")[0]):
            head = _AFTER_MODIFIER.fullmatch(right)
    elif _MODIFIERS.fullmatch(left) or _ENDS_IN_ADJECTIVE.search(left):
        head = _AFTER_MODIFIER.fullmatch(right)
    elif " " not in left:
        head = _AFTER_EPONYM.fullmatch(right)
    return head[1] if head else ""


def _unless_hedged(bracket: re.Match[str]) -> str:
    """The grader takes a bracket for a synonym, so one that holds rival diagnoses has to go."""
    content = bracket[1]
    names_several = sum(ends_as_disease(part.lower()) for part in _LIST_MARK.split(content)) > 1
    return "" if names_several or _BRACKETED_HEDGE.search(content) else bracket[0]
