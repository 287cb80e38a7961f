"""The checks that need to know diseases: other names for the gold, in the text or among the distractors."""

from collections.abc import Sequence

from hoofbeats.auditing.leaks import find_leaks
from hoofbeats.auditing.screening import lists_its_options
from hoofbeats.records import Case
from hoofbeats.vocabulary import load_vocabulary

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
        for at, option in enumerate(case.options):
            if at != case.gold_index and (verdict := grade(case.gold, option)).certain and verdict.is_match:
                if verdict.relation is Relation.SAME:
                    same.append((case, option))
                else:
                    related.append((case, f"{option} ({verdict.relation})"))
    return same, related
