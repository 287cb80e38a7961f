"""The parts of a diagnosis as people write it: its name, its cause, what comes with it, and asides."""

import re
from enum import Enum, auto
from typing import NamedTuple

from hoofbeats.vocabulary.spelling import fold

LONGEST_NAME = 600


class Joint(Enum):
    """How a clause is attached to the one before it."""

    START = auto()
    CAUSE = auto()
    WITH = auto()
    AND = auto()
    OR = auto()
    COMMA = auto()


class Clause(NamedTuple):
    joint: Joint
    connector: str
    text: str


class Phrase(NamedTuple):
    text: str
    """Folded, without its asides and hedges."""
    asides: list[str]
    negated: bool
    """Whether its own words deny it, which those of a listed name never do."""
    denied: bool
    """Whether an aside does."""


_JOINTS = {
    Joint.WITH: r",? (?:in an? (?:\S+ ){0,3}(?:patient|child|infant|man|woman) with|(?:presenting|manifesting)"
    r" (?:as|with)|(?:complicated|accompanied) by|(?:along|together) with|with(?:out)?|causing|leading to"
    r"|resulting in|harbou?ring) ",
    Joint.CAUSE: r",? (?:(?:most )?(?:likely|possibly|probably) )?(?:due to|secondary to|caused by|induced by"
    r"|triggered by|precipitated by|attributed to|owing to"
    r"|related to|associated with|resulting from|arising (?:from|in)|from|following|after|complicating"
    r"|in the (?:setting|context) of|as an? (?:result|complication|manifestation) of) ",
    Joint.OR: r",? (?:and/or|or|vs\.?|versus) |; |(?<=[a-z]{3});|\|| / |(?<=[a-z]{3})/(?=[a-z]{3})",
    Joint.AND: r",? (?:and|&|\+|plus|as well as) ",
    Joint.COMMA: r", |(?<=[a-z]{3}),(?=[a-z]{3})",
}
_CONNECTOR = re.compile("(?=[ ,;|/])(?:" + "|".join(f"(?P<{j.name}>{p})" for j, p in _JOINTS.items()) + ")")
_BRACKETS = re.compile(r"(?<!\bt)(?<!\b(?:del|dup|inv))[(\[]([^()\[\]]*)(?:[)\]]|$)")
_EXPLANATION = re.compile(
    r": | - |(?<=[a-z]{4})\. |,? (?:also (?:known as|called)|aka|a\.k\.a\.|i\.e\.,?|specifically|such as"
    r"|e\.g\.,?|including|because|given|based on|which) "
)
_LEAD_IN = re.compile(
    r"(?:\d{1,2}[.)] |[-+•] ?|(?:the )?(?:(?:most )?(?:likely|probable|final|primary) )?diagnosis(?: is| of|:) "
    r"|(?:most )?(?:likely|possibl[ey]|probabl[ey]|suspected|presumed|presumptive|potential) "
    r"|(?:the|this) (?:\w+ )?is (?:most )?(?=consistent|suggestive)"
    r"|(?:the patient has|this is|it is|an? case of) (?!not? )"
    r"|(?:suspicious for|suspicion of|consistent with|suggestive of|concern for|also known as|aka|formerly"
    r"|e\.g\.|i\.e\.|such as|specifically|including),? )+"
)
# What follows one of these is what the diagnosis is not.
_CONTRAST = re.compile(
    r"(?:,| but| and) not (?!otherwise|elsewhere).*|,? (?:rather than|instead of|as opposed to|mimicking"
    r"|masquerading as|simulating|misdiagnosed as|mistaken for) .*"
)
_NEGATION = re.compile(
    r"^(?:no|not|neither|never|without|negative for|rule[sd]? out|r/o|unlikely|exclude[sd]?|free of"
    r"|(?:anything|something) (?:but|other than)|family history of|(?:definitely|certainly|probably) not)[ :]"
    r"|\b(?:is|are|was|does|do|did|can|could)(?: ?not|n?'t)\b|\b(?:ruled out|excluded|unlikely|mimic)\b"
    r"|\bnot (?:present|likely|confirmed|found|supported)$"
)
_DENIAL = re.compile(
    r"(?:(?:very|highly|now|is|was|has been) )*(?:no|not|unlikely|ruled out|excluded|negative|absent"
    r"|not (?:present|likely|found|supported))(?: (?:by|on|given|because)\b.*)?"
)
_MARKUP = str.maketrans("", "", '*_`"“”#?!')


def read_phrase(name: str) -> Phrase:
    first_line = name.lstrip()[:LONGEST_NAME].partition("\n")[0]
    text = _trim(fold(first_line).translate(_MARKUP))
    asides = []
    if "(" in text or "[" in text:
        asides = _BRACKETS.findall(text)
        text = " ".join(_BRACKETS.sub(" ", text).split()).replace(" ,", ",")
    text, *explanation = _EXPLANATION.split(text, maxsplit=1)
    text = _trim(_CONTRAST.sub("", text))
    asides = [trimmed for aside in (*asides, *explanation) if (trimmed := _trim(aside))]
    affirmed = [aside for aside in asides if not _NEGATION.search(aside)]
    return Phrase(text, affirmed, bool(_NEGATION.search(text)), any(map(_DENIAL.fullmatch, asides)))


def clauses(text: str) -> list[Clause]:
    """Cut at every connector. Only a vocabulary can tell which of them lie inside a name."""
    found = []
    joint, connector, start = Joint.START, "", 0
    for match in _CONNECTOR.finditer(text):
        found.append(Clause(joint, connector, text[start : match.start()]))
        joint, connector, start = Joint[str(match.lastgroup)], match[0], match.end()
    return [*found, Clause(joint, connector, text[start:])]


def _trim(text: str) -> str:
    text = text.strip(" .,;:'")
    return text[lead_in.end() :] if (lead_in := _LEAD_IN.match(text)) else text
