"""Tell from a heading or an introduction what the lines under it are about."""

import re
from enum import IntEnum

from hoofbeats.answers.differential.wording import FIELD_OF_MEDICINE, LIKELY, sounds_clinical
from hoofbeats.answers.patterns import any_of


class Topic(IntEnum):
    """Of two lists, the one with the higher topic is more surely the answer."""

    NOT_THE_ANSWER = -1  # diagnoses that were ruled out, or the grounds for one
    OTHER = 0  # findings, reasoning, tests or treatment
    UNSTATED = 1
    MORE_DIAGNOSES = 2  # carries on from the diagnoses before it
    DIAGNOSES = 3
    RANKING = 4
    FINAL = 5


_DIAGNOSES = any_of(
    "diagnos[ei]s differentials? ddx dx diseases? conditions?",
    "disorders? syndromes causes? a?etiolog(?:y|ies)",
    "possibilit(?:y|ies) candidates? considerations alternatives hypothes[ei]s answers? ranking impression",
    "conclusion predictions?",
)
_OTHER = any_of(
    "(?<!my_)findings? symptoms? signs? features? clues? presentation",
    "history summary overview evidence points",
    "reason(?:s|ing)? rationale explanations? justification analysis discussion assessment description why",
    "interpretation steps? think(?:ing)? thoughts? approach criteria risk_factors prognosis",
    "tests? testing work-?up investigations? evaluation studies imaging labs? laboratory exam(?:ination)?",
    "biopsy confirm(?:ation|atory)? treatments? management plan recommend(?:ed|ations?)? follow-up",
    "notes? disclaimer caveats? references sources questions? information details data context results",
    "confidence likelihood probability consult(?:ation)? need provide tell share",
)
_SUBJECT = re.compile(rf"\b(?:(?P<diagnoses>{_DIAGNOSES})|{_OTHER})\b")
_OPENING_CLAUSE = re.compile(
    r"^(?:step \d+|(?:based|given|after|considering|from|to|without|while|although|with)\b[^,]*,)"
)
_ANNOUNCEMENT = re.compile(
    r"\b"
    + any_of("here(?:_are|_is|['’]s) the_following list_of suggests? suggestive_of consistent_with caused_by")
    + r"\b"
)
_NOT_THE_ANSWER = re.compile(
    r"\b"
    + any_of(
        "ruled_out excluded rejected eliminated (?:supported_by|based_on|because|due_to)(?:_the_following)?$",
        "(?:associated|related|past|known|pre-?existing|comorbid)_(?:conditions|diseases|diagnoses)",
    )
    + r"\b"
)
_STATES_ITS_ANSWER = re.compile(r"(?<!differential )(?:diagnosis|answer) is (?!as |one of|the following)\w")
_FINAL = re.compile(r"\b(?:final|revised|updated|corrected|refined|conclusion)\b")
_RANKING = re.compile(r"\b(?:most (?:likely|probable)|likeliest|top|rank(?:ed|ing)|in order|leading)\b")
_MORE = re.compile(r"\b(?:other|also|additional|alternatives?|(?<!to )(?:less|least) (?:likely|probable|common))\b")
_GROUP = any_of(rf"{FIELD_OF_MEDICINE}(?:(?:/|_and_|_or_){FIELD_OF_MEDICINE})? {LIKELY} moderately_likely")
_GROUP_HEADING = re.compile(rf"{_GROUP}(?: causes| a?etiologies| conditions| diseases| disorders)?")

_HEADING_WORD = any_of(
    _DIAGNOSES, _OTHER, LIKELY, FIELD_OF_MEDICINE,
    r"the my of and for to in by most less final top five \d+ rare other also key main primary leading next",
    "clinical diagnostic case patient supporting further additional alternative important list ranked order",
    "consider common relevant initial draft revised name definitive specific",
)  # fmt: skip
_HEADING_PHRASE = re.compile(rf"(?:{_HEADING_WORD}(?: |$))+(?:\(.*\))?")
_SUBJECT_FIRST = re.compile(rf"(?:{_OTHER}|diagnos[ei]s|differentials?) ")
_SUBJECT_LAST = re.compile(rf" (?:{_OTHER}|diagnos[ei]s)$")
_GENERIC = re.compile(
    rf"(?:(?:{_HEADING_WORD}|inherited|serious|chronic|severe|complex|group|number|variety|several|many"
    r"|different|medical|underlying|systemic),? )*"
    r"(?:disease|disorder|condition|syndrome|process|cause|problem|issue)s?\b",
    re.I,
)
# "Metabolic disease" is a poor diagnosis, but it is one.
_BROAD_DIAGNOSIS = re.compile(rf"{FIELD_OF_MEDICINE} (?:disease|disorder|condition|syndrome)s?(?: \(|$)", re.I)

_LONGEST_HEADING = 400


def topic_of(heading: str) -> Topic:
    """What a heading announces. Its first noun decides: "tests to confirm the diagnosis" are tests."""
    sentence = heading[-_LONGEST_HEADING:].lower().rstrip(" .:!").rpartition(". ")[2]
    clause = _OPENING_CLAUSE.sub("", sentence)
    if _NOT_THE_ANSWER.search(clause):
        return Topic.NOT_THE_ANSWER
    if _STATES_ITS_ANSWER.search(clause):
        return Topic.UNSTATED
    if is_group_heading(clause):
        return Topic.MORE_DIAGNOSES
    announcement = _ANNOUNCEMENT.search(clause)
    subject = _SUBJECT.search(clause, announcement.end() if announcement else 0)
    if announcement and not subject and announcement[0] == "the following":
        subject = _SUBJECT.search(clause)
    if subject and not subject["diagnoses"]:
        return Topic.OTHER
    if _MORE.search(clause, 0, subject.end() if subject else len(clause)):
        return Topic.MORE_DIAGNOSES
    if _FINAL.search(clause):
        return Topic.FINAL
    if _RANKING.search(clause):
        return Topic.RANKING
    return Topic.DIAGNOSES if subject else Topic.UNSTATED


def is_group_heading(text: str) -> bool:
    """Whether a phrase titles one group within a differential, as "Infectious causes" does."""
    return _GROUP_HEADING.fullmatch(text.lower()) is not None


def is_heading_phrase(text: str) -> bool:
    """Whether a phrase titles a part of the reply, as "Key findings" does, and names no disease."""
    lower = text.lower()
    if _HEADING_PHRASE.fullmatch(lower):
        return not _BROAD_DIAGNOSIS.search(text)
    # "Limb shortening with dysmorphic features" is not about features.
    subject = _SUBJECT_FIRST.match(lower) or _SUBJECT_LAST.search(lower.partition(" with ")[0])
    return subject is not None and not sounds_clinical(text)


def is_generic(text: str) -> bool:
    """Whether a phrase describes a disease ("rare genetic disorder that ...") without naming it."""
    return _GENERIC.match(text) is not None
