"""The checks that make a row unfit to score. They need no vocabulary, and are quick enough for every run."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from hoofbeats.auditing.duplicates import find_duplicates
from hoofbeats.auditing.endings import cut_short
from hoofbeats.auditing.leaks import find_leaks
from hoofbeats.benchmarks.options import fault_in, is_real_diagnosis
from hoofbeats.benchmarks.tasks.with_options import has_its_gold
from hoofbeats.digests import digest
from hoofbeats.records import Case
from hoofbeats.vocabulary.naming import is_abbreviation
from hoofbeats.vocabulary.spelling import fold, stem

Hits = Iterator[tuple[Case, str]]
"""Rows that fail a check, each with what was seen in it."""

FILLER_WORDS = frozenset({"unspecified", "other", "specified", "elsewhere", "encounter", "sequela", "nos", "nec"})
"""What a billing code's description says and a clinician does not."""
LONGEST_GOLD = 30
"""In words. The longest names of diseases have about twenty."""
_SHORTEST_STORY = 200
_TOKEN = re.compile(r"(?<!')\w+|[<>≤≥+]|-(?![\w ])")
_NOT_CLASSIFIED = re.compile(r"\bnot (?:elsewhere classified|otherwise specified)\b")
_BRACKETED_WORD = re.compile(r"\s*\(([\w-]+)\)")


def screen(cases: Sequence[Case], *, with_options: bool, diagnoses: bool) -> dict[str, list[tuple[Case, str]]]:
    """The rows that fail each check, by its name."""
    checks = {"leak": leaks, "empty_case": empty_cases, "cut_off": cut_off, "duplicate": exact_repeats}
    if diagnoses:
        checks |= {"duplicate": repeats, "bad_gold": bad_golds}
    if with_options:
        checks |= {"bad_options": bad_options, "distractor_equals_gold": distractors_equal_to_gold}
    return {name: list(check(cases)) for name, check in checks.items()}


def empty_cases(cases: Sequence[Case]) -> Hits:
    return ((case, "") for case in cases if not case.text.strip() and not case.images)


def leaks(cases: Sequence[Case]) -> Hits:
    """The gold's own words, or the abbreviation that it gives, unless the text lists every option."""
    for case in cases:
        found = [leak for gold in (case.gold, *case.also_accepted) for leak in find_leaks(case.text, gold)]
        if found and not lists_its_options(case):
            first = min(found, key=lambda leak: leak.kind != "name")
            yield case, case.text[first.start : first.end]


def lists_its_options(case: Case) -> bool:
    return len(case.options) > 1 and all(find_leaks(case.text, option) for option in case.options)


def cut_off(cases: Sequence[Case]) -> Hits:
    return ((cases[at], cases[at].text.rstrip()[-40:]) for at in cut_short([case.text for case in cases]))


def repeats(cases: Sequence[Case]) -> Hits:
    """Each row that repeats an earlier one, with that one's id."""
    return ((cases[found.position], cases[found.original].id) for found in find_duplicates([*map(_identity, cases)]))


def exact_repeats(cases: Sequence[Case]) -> Hits:
    """For the steps of pathways, which rightly share most of their words."""
    firsts: dict[object, Case] = {}
    pairs = ((case, firsts.setdefault((case.text, frozenset(case.options), case.images), case)) for case in cases)
    return ((case, first.id) for case, first in pairs if first is not case)


def _identity(case: Case) -> str:
    """A short question may rightly be asked again with other options, and any question of other images."""
    if case.images:
        return digest(case.text, sorted(case.options), [image.sha256 for image in case.images]).hex()
    return case.text if len(case.text) >= _SHORTEST_STORY else " ".join([case.text, *sorted(case.options)])


def bad_golds(cases: Sequence[Case]) -> Hits:
    for case in cases:
        if not is_real_diagnosis(case.gold):
            yield case, case.gold
        elif (words := len(case.gold.split())) > LONGEST_GOLD:
            yield case, f"{words} words"


def bad_options(cases: Sequence[Case]) -> Hits:
    for case in cases:
        if fault := fault_in(case.options):
            yield case, fault
        elif case.options and not has_its_gold(case):
            yield case, "gold not among the options"


def distractors_equal_to_gold(cases: Sequence[Case]) -> Hits:
    """The same words in the same order, but for spelling, abbreviations in brackets and the likes of "unspecified"."""
    for case in cases:
        right = {_wording(gold) for gold in (case.gold, *case.also_accepted)} - {()}
        for at, option in enumerate(case.options):
            if at != case.gold_index and _wording(option) in right:
                yield case, option


@lru_cache(maxsize=1 << 14)
def _wording(option: str) -> tuple[str, ...]:
    if "(" in option:
        option = _BRACKETED_WORD.sub(lambda found: "" if is_abbreviation(found[1]) else found[0], option)
    tokens = _TOKEN.findall(_NOT_CLASSIFIED.sub("", fold(option)))
    return tuple([_stem(token) for token in tokens if token not in FILLER_WORDS])


_stem = lru_cache(maxsize=1 << 15)(stem)
