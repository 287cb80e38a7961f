"""The final diagnosis without a model: from an article's title, or from a plain statement in the story.

A name counts only if the vocabulary knows it, or its kind of lesion. In doubt, there is no diagnosis.
"""

import re
from collections.abc import Iterator

from hoofbeats.answers.patterns import any_of
from hoofbeats.auditing.leaks import find_leaks
from hoofbeats.building.drafts import Draft
from hoofbeats.building.giveaways import Giveaways, is_a_symptom
from hoofbeats.building.sentences import sentences
from hoofbeats.vocabulary import Vocabulary
from hoofbeats.vocabulary.lexicon import VAGUE, is_noun, term_set
from hoofbeats.vocabulary.naming import is_abbreviation

_PARTS = re.compile(r"[:;?!]|\.\s|\s[-–]\s|\s?—\s?|--")
_SIGN = any_of("presentations? manifestations? signs? symptoms? features? findings? clues? harbinger indicator")
_REVEALS = any_of("leading_to_(?:the_|a_)?diagnosis_of revealing unmasking heralding turn(?:ing|ed)_out_to_be")
_LEADS_TO = re.compile(rf"\b(?:{_SIGN} (?:of|to|in)|{_REVEALS})\s", re.I)
_ASIDE_FROM = any_of(
    r"mimic\w* masquerading simulating resembling imitating disguised misdiagnosed mistaken presenting presented",
    r"manifesting revealed diagnosed detected treated managed successfully complicat\w+ associated accompanied",
    "combined coexisting concomitant causing leading resulting requiring occurring arising originating involving",
    "affecting following after during despite in(?!_situ) with without as at on by from among for using via under",
    "its review literature",
)
_ASIDE = re.compile(rf"\s\(|(?:\sand)?\s{_ASIDE_FROM}\b(?!-)", re.I)
_PADDING = any_of(
    "an? the one two three four five first second another very extremely rare unusual uncommon atypical unique",
    "novel new interesting challenging unexpected incidental probable possible fatal life-threatening reported",
    r"documented p(?:a)?ediatric reports? series of and successful early late delayed \w+_form_of",
)
_ABOUT = any_of("cases? diagnosis management treatment monitoring course detection appearance occurrence")
_LEAD_IN = re.compile(rf"(?:.*\b{_ABOUT} of )?(?:{_PADDING},? )*", re.I)
_NOT_A_NAME = any_of(
    r"beyond not no or versus vs mimic\w* causes? complications? differential suspected technique therapy treatment",
    r"surgery surgical repair revision closure resection removal reconstruction management approach use role",
    r"an(?:a)?esthe\w+ \w+(?:ectomy|plasty|otomy|scopy) cases? reports?",
)
_NOT_THE_DIAGNOSIS = re.compile(rf"\b{_NOT_A_NAME}\b", re.I)
_NAME = r"(?P<name>[^,;:.()]{3,90}?)"
_NAME_ENDS = r"(?=[,;:.(]| (?:was|were|and (?:was|the|he|she|started|treat\w+)|based|on|by|after|which|in|at)\b|$)"
_AT_LAST = r"(?:\w+ly |then |thus |therefore )?"
_STATEMENTS = [
    re.compile(pattern, re.I)
    for pattern in (
        rf"\b(?:final|definitive|discharge|confirmed) diagnosis(?: was| is| of|:) (?:that of )?{_NAME}{_NAME_ENDS}",
        rf"\bdiagnosis of {_NAME}(?: \(\w+\))? was {_AT_LAST}(?:made|confirmed|established|reached)",
        rf"\b(?:confirm|establish)(?:ed|ing) (?:the|a) diagnosis of {_NAME}{_NAME_ENDS}",
        rf"\bwas {_AT_LAST}diagnosed (?:with|as having|as) {_NAME}{_NAME_ENDS}",
    )
]
_EARLIER = any_of(r"ago earlier previous\w* prior history initial\w* provisional presumptive working at_(?:the_)?age")
_NOT_THIS_ILLNESS = re.compile(rf"\b(?:{_EARLIER}|not|never|mother|father|sister|brother)\b", re.I)
_WIDEST = 150
_MOST_WORDS = 12


def named_diagnosis(draft: Draft, vocabulary: Vocabulary) -> str | None:
    """The title's diagnosis, if the story bears it out; otherwise the one diagnosis that the story states."""
    evidence = draft.text if draft.has_company else f"{draft.abstract}\n{draft.text}"
    name = next(_in_title(draft, vocabulary), None)
    if name and (term_set(name) - VAGUE <= term_set(evidence) or Giveaways(name, vocabulary).any_in(evidence)):
        return name
    return _stated(draft, vocabulary)


def _in_title(draft: Draft, vocabulary: Vocabulary) -> Iterator[str]:
    for part in _PARTS.split(draft.title):
        # In "X as the first sign of Y", the diagnosis is Y.
        core = _ASIDE.split(_LEADS_TO.split(part.strip(), maxsplit=1)[-1])[0]
        lead_in = _LEAD_IN.match(core)
        name = core[lead_in.end() if lead_in else 0 :].partition(", ")[0].strip(" .")
        if not re.search(r"\bmisdiagnos", core, re.I) and (
            _is_a_diagnosis(name, vocabulary) or _is_called_one(name, draft)
        ):
            yield _in_sentence_case(name, vocabulary)


def _stated(draft: Draft, vocabulary: Vocabulary) -> str | None:
    """In an article, one patient's other illnesses are stated too; the main one is also in the title or abstract."""
    stated = {}
    summary = f"{draft.title} {draft.abstract}"
    for sentence in filter(lambda one: not _NOT_THIS_ILLNESS.search(one), sentences(draft.text)):
        for found in filter(None, (one.search(sentence) for one in _STATEMENTS)):
            name = re.sub(r"(?i)^(?:an?|the) ", "", found["name"].strip())
            concept = vocabulary.link(name) if _is_a_diagnosis(name, vocabulary) and not is_abbreviation(name) else None
            if concept and (
                draft.private or find_leaks(summary, name, vocabulary) or find_leaks(summary, concept.name)
            ):
                stated[concept.id] = name[:1].upper() + name[1:]
    return next(iter(stated.values())) if len(stated) == 1 else None


def _is_a_diagnosis(name: str, vocabulary: Vocabulary) -> bool:
    """A listed disease that is not a wide family, or a kind of lesion that further words narrow."""
    if not 0 < len(name.split()) <= _MOST_WORDS or _NOT_THE_DIAGNOSIS.search(name):
        return False
    read, concept = vocabulary.read(name), vocabulary.link(name)
    if read.head.terms <= VAGUE or is_a_symptom(name, vocabulary):
        return False
    if concept and read.whole.concepts:
        return concept.breadth <= _WIDEST
    noun = read.head.noun
    return " and " not in name.lower() and len(read.head.terms) > 1 and bool(noun and (concept or is_noun(noun)))


def _is_called_one(name: str, draft: Draft) -> bool:
    """For a name that no vocabulary lists: it is an eponym's syndrome, or the article diagnoses or defines it."""
    words = name.split()
    if not 1 < len(words) <= _MOST_WORDS or _NOT_THE_DIAGNOSIS.search(name) or " and " in name.lower():
        return False
    ending = re.escape(" ".join(words[-2:]))
    called = (
        rf"diagnos\w+ (?:of|as|with) (?:\S+ ){{0,2}}{ending}|{ending}(?: \(\w+\))? is (?:defined|an? (?:\w+ )?rare)"
    )
    is_eponym = re.fullmatch(r"\S+['’]s (?:syndrome|disease)", name, re.I)
    return bool(is_eponym or re.search(called, f"{draft.abstract} {draft.text}", re.I))


def _in_sentence_case(name: str, vocabulary: Vocabulary) -> str:
    """A title's capitals go, but for the eponyms in the listed name."""
    concept = vocabulary.link(name)
    proper = set(re.findall(r"\b[A-Z][a-z]+", concept.name)) if concept and concept.id.startswith("MONDO") else set()
    lowered = re.sub(r"\b[A-Z][a-z]+", lambda word: word[0] if word[0] in proper else word[0].lower(), name)
    return lowered[:1].upper() + lowered[1:]
