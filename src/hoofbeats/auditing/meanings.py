"""The checks that need to know diseases: other names for the gold, in the text or among the distractors."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from hoofbeats.auditing.leaks import find_leaks
from hoofbeats.auditing.screening import lists_its_options
from hoofbeats.records import Case
from hoofbeats.vocabulary import load_vocabulary
from hoofbeats.vocabulary.lexicon import UNIVERSAL, term_set

_Rows = list[tuple[Case, str]]


def other_names_in_text(cases: Sequence[Case]) -> _Rows:
    vocabulary = load_vocabulary()
    hits = []
    for case in cases:
        found = [leak for gold in (case.gold, *case.also_accepted) for leak in find_leaks(case.text, gold, vocabulary)]
        if found and not lists_its_options(case):
            hits.append((case, case.text[found[0].start : found[0].end]))
    return hits


def kindred_distractors(cases: Sequence[Case]) -> tuple[_Rows, _Rows]:
    """Those that the grader is sure are the gold under another name; and those that are its parent or subtype."""
    from hoofbeats.grading.diagnosis import DiagnosisGrader, Relation

    grade = DiagnosisGrader().grade
    same, related = [], []
    for case in cases:
        may_be_kin = _kin_test(case.gold)
        for at, option in enumerate(case.options):
            if at == case.gold_index or not may_be_kin(option):
                continue
            if (verdict := grade(case.gold, option)).certain and verdict.is_match:
                if verdict.relation is Relation.SAME:
                    same.append((case, option))
                else:
                    related.append((case, f"{option} ({verdict.relation})"))
    return same, related


def _kin_test(gold: str) -> Callable[[str], bool]:
    """Spares the grader the options that share no telling word with the gold's names, and no line in the hierarchy."""
    vocabulary = load_vocabulary()
    concept = vocabulary.link(gold)
    words = _telling(gold).union(*map(_telling, (concept.name, *concept.synonyms) if concept else ()))
    above = vocabulary.ancestor_ids(concept.id) | {concept.id} if concept else frozenset()

    def may_be_kin(option: str) -> bool:
        own = _telling(option)
        if not (own and words and words.isdisjoint(own)):
            return True
        listed = _by_name().get(option.casefold().rstrip("."))
        return bool(concept and listed and (listed in above or concept.id in vocabulary.ancestor_ids(listed)))

    return may_be_kin


@lru_cache(maxsize=1 << 14)
def _telling(name: str) -> frozenset[str]:
    return term_set(name) - UNIVERSAL


@lru_cache(maxsize=1)
def _by_name() -> dict[str, str]:
    concepts = load_vocabulary().concepts.values()
    return {name.casefold(): concept.id for concept in concepts for name in (concept.name, *concept.synonyms)}
