"""What a reader must be told about how a result's items ended, each with its remedy."""

from collections.abc import Iterator

from hoofbeats.benchmarks.tally import Tally
from hoofbeats.records import Outcome
from hoofbeats.study import ReplySummary


def outcome_notes(tally: Tally, replies: ReplySummary) -> Iterator[str]:
    def counted(outcome: Outcome) -> str:
        return f"{tally.outcomes[outcome]:,} of {len(tally.items):,}"

    if tally.outcomes[Outcome.FAILED] and replies.failures:
        cause = replies.failures.most_common(1)[0][0]
        yield f"{counted(Outcome.FAILED)} calls have no reply ({cause}). The same command tries them again."
    elif tally.outcomes[Outcome.FAILED]:
        yield f"{counted(Outcome.FAILED)} items have no reply. Add the missing replies and score again."
    if tally.outcomes[Outcome.UNGRADED]:
        yield f"{counted(Outcome.UNGRADED)} items got no readable verdict from a judge. The same command tries again."
    if tally.outcomes[Outcome.TRUNCATED]:
        yield (
            f"Truncation has hurt this score: {counted(Outcome.TRUNCATED)} replies were cut off before they "
            "answered, and score 0. Raise the output budget, as in SPEC,max_tokens=32768."
        )
    if tally.outcomes[Outcome.TOO_LONG]:
        yield (
            f"{counted(Outcome.TOO_LONG)} cases do not fit the model's context window, and score 0; none was cut. "
            "Give the model a larger window, or show less of each case with --reveal."
        )
    if tally.scored < len(tally.items):
        yield f"As in the paper, only {tally.scored:,} of {len(tally.items):,} items were scored."
    if len(replies.models - {""}) > 1:
        yield f"The replies come from more than one model: {', '.join(sorted(filter(None, replies.models)))}."
