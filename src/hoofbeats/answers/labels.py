"""Tell an option's label from a letter or digit that is a word, a number or part of a name."""

import re
from typing import NamedTuple

from hoofbeats.answers.patterns import any_of


class Label(NamedTuple):
    symbol: str
    """In upper case."""
    end: int
    stands_alone: bool
    """It is a label whatever the options say. The "A" of "A stroke" is one only if option A is "Stroke"."""


OPENING = re.compile(r"""[ (\[{<"'“‘「]{0,6}""")
_NOUN = r"(?:(?:option|choice|answer|letter|number)s?|no\.|#|选项|第)"
_LABEL = re.compile(
    rf"{OPENING.pattern}(?P<noun>{_NOUN} ?{OPENING.pattern})?(?P<symbol>(?<![a-z])[a-z]|[0-9])"
    r"(?![a-z0-9à-ÿ]|[-'’][a-z0-9]|\.[a-z]\.|(?<=[0-9])(?:[.,][0-9]|%|:[0-9]))"
    r"""(?P<closer>[)\]}>"'”’」]{0,4})""",
    re.I,
)
# Neither an article nor a quantity is followed by one of these, and no name goes on with one.
CONNECTIVE = any_of(
    "is are was seems appears fits would should could might explains",
    "matches remains represents because since",
    "as given based due which and or but the this it here for in if not only rather over vs versus being",
    "considering although though while so that therefore",
)
_NEXT_WORD = re.compile(rf" (?!{CONNECTIVE}\b|(?:best|most) (?:explains|fits|describes|matches))[a-z]", re.I)
_PRONOUN_GOES_ON = re.compile(r" (?!is\b|because\b)[a-z]")
_REST_OF_A_NAME = re.compile(
    r"\.? ?"
    + any_of(
        "cells? lymph(?:ocyte|oblastic)s? dimer symptoms reactive peptide virus diff(?:icile)? coli pylori",
        "auris jejuni botulinum trachomatis cereus burgdorferi fumigatus histolytica pertussis anthracis",
        r"(?-i:[a-z]{4,}(?:ae|ii|[cmr]ans|gens|ensis|[ai]lis))",  # other species, by their Latin endings
    )
    + r"\b",
    re.I,
)
_TAKES_A_LETTER = re.compile(
    r"\b"
    + any_of(
        "hepatitis vitamin type group class grade stage factor protein influenza ha?emophilia figure fig\\.",
        "table panel day week",
    )
    + r" \(?\Z",
    re.I,
)
_IN_RUNNING_TEXT = re.compile(
    r"(?i:option|choice|选项)|[A-Z0-9](?:[)\]]| (?:is|seems|fits|best|would)\b)"
    r"|[A-Z](?:选?项|方案|正确|[是最更对])"
)
_LONGEST_NOUN = 14


def label_at(text: str, position: int) -> Label | None:
    """What could be a label at this position of a plain text, past any brackets or "Option"."""
    found = _LABEL.match(text, position)
    if found is None:
        return None
    symbol, end = found["symbol"], found.end()
    if found["noun"] or found["closer"]:
        is_a_json_key = text.startswith(('":', "':"), end - 1)
        return Label(symbol.upper(), end, not is_a_json_key)
    is_in_a_name = _REST_OF_A_NAME.match(text, end)
    is_a_pronoun = symbol in "Ii" and _PRONOUN_GOES_ON.match(text, end)
    is_a_word = (symbol == "A" or not symbol.isupper()) and _NEXT_WORD.match(text, end)
    return Label(symbol.upper(), end, not (is_in_a_name or is_a_pronoun or is_a_word))


def is_label_in_running_text(text: str, position: int) -> bool:
    """With no marker to announce it, a label must show itself: "option B", "(B)", "B is"."""
    return bool(
        _IN_RUNNING_TEXT.match(text, position)
        and not _TAKES_A_LETTER.search(text, max(0, position - _LONGEST_NOUN), position)
    )
