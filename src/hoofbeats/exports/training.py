"""Clinicians' preferences and corrections, in the conversational layouts that TRL's trainers take."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from hoofbeats.calibration.arena import SIDES
from hoofbeats.exports.order import Export, Written
from hoofbeats.study.subjects import CORRECTION, WINNER, Kind, Opinions, Subject

_NOT_A_TEST_SET = ("cases", "sample")


def write_preferences(export: Export) -> Written:
    """Ties, and disagreements that are not yet adjudicated, are left out."""
    return _write(export, _preferences)


def write_corrections(export: Export) -> Written:
    return _write(export, _corrections)


def _write(export: Export, rows_of: Callable[[Opinions], Iterator[dict[str, Any]]]) -> Written:
    rows: list[dict[str, Any]] = []
    left_out: Counter[str] = Counter()
    for opinions in export.study.labels.opinions().values():
        own = list(rows_of(opinions)) if opinions.subject.kind is Kind.ARENA else []
        if own and (reason := _obstacle(export, opinions.subject)):
            left_out[reason] += len(own)
        else:
            rows += own
    return Written(
        export.write_lines(rows), notes=[f"Left out {count:,}: {reason}" for reason, count in left_out.items()]
    )


def _obstacle(export: Export, subject: Subject) -> str | None:
    if subject.origin not in _NOT_A_TEST_SET and not export.include_test_cases:
        return "they are cases of a published test set. --include-test-cases adds them."
    if subject.private and not export.include_cases:
        return "they are your own cases. --include-cases adds them."
    return "their prompts have images." if any(message.images for message in subject.messages) else None


def _preferences(opinions: Opinions) -> Iterator[dict[str, Any]]:
    if (winner := opinions.answer(WINNER)) in SIDES:
        chosen, rejected = opinions.subject.contenders[:: 1 if winner == SIDES[0] else -1]
        yield {
            "prompt": _prompt(opinions.subject),
            "chosen": [{"role": "assistant", "content": chosen.text}],
            "rejected": [{"role": "assistant", "content": rejected.text}],
            "metadata": {**_metadata(opinions.subject), "winner_model": chosen.model, "loser_model": rejected.model},
        }


def _corrections(opinions: Opinions) -> Iterator[dict[str, Any]]:
    for text in dict.fromkeys(opinions.votes(CORRECTION)):
        messages = [*_prompt(opinions.subject), {"role": "assistant", "content": text}]
        yield {"messages": messages, "metadata": _metadata(opinions.subject)}


def _prompt(subject: Subject) -> list[dict[str, str]]:
    return [{"role": message.role, "content": message.text} for message in subject.messages]


def _metadata(subject: Subject) -> dict[str, str]:
    return {
        "evaluation_id": subject.id,
        "benchmark": subject.origin,
        "case_id": subject.case_id,
        "patient_category": subject.categories[0],
    }
