"""The regression gate: has any model fallen further below a baseline model than is tolerated?"""

from collections.abc import Sequence

from hoofbeats.comparison import ranking
from hoofbeats.comparison.analysis import Analysis
from hoofbeats.comparison.findings import Gate, GateCheck
from hoofbeats.comparison.lineups import experiment
from hoofbeats.comparison.questions import find_models
from hoofbeats.errors import InputError


def read_tolerance(given: float | str) -> float:
    text = str(given).strip()
    try:
        share = float(text.removesuffix("%").replace(",", ".")) / (100 if text.endswith("%") else 1)
    except ValueError:
        share = -1.0
    if not 0 <= share < 1:
        raise InputError(f"--tolerance takes a drop such as 0.02 or 2%, not '{given}'.")
    return share


def check_gate(analyses: Sequence[Analysis], pattern: str, tolerance: float) -> Gate:
    """A model that ran the baseline's task but cannot be compared with it is an error, never a pass."""
    models = list(dict.fromkeys(name for one in analyses for name in one.panel.columns))
    baseline, *others = find_models([pattern], models, "--baseline")
    if others:
        raise InputError(f"--baseline fits several models: {', '.join([baseline, *others])}. Name one.")
    gated = {experiment(one.lineup.first) for one in analyses if baseline in one.panel.columns}
    due: dict[tuple[tuple[str, str, int, str | None], str], str] = {}
    checks, done = [], set()
    for lineup, panel, board in analyses:
        candidates = [name for name in lineup.models if name != baseline]
        task = experiment(lineup.first)
        due |= {(task, name): board.title for name in candidates if task in gated}
        if baseline in panel.columns:
            scores = {name: column.graded for name, column in panel.columns.items()}
            for pair in ranking.paired(panel, scores, [(name, baseline) for name in candidates]):
                passed = round(pair.difference.value + tolerance, 12) >= 0
                checks.append(GateCheck(board.title, pair.first, board.metric, pair.difference, passed))
                done.add((task, pair.first))
    for (task, name), title in due.items():
        if (task, name) not in done:
            raise InputError(
                f"The gate cannot check {name} on {title}: it shares no graded case with {baseline} under the same "
                "data, protocol, prompt and grader. Run both alike, add --pool, or choose models with --model."
            )
    if not checks:
        raise InputError(f"The gate has nothing to check: no other model was run on the same task as {baseline}.")
    return Gate(baseline, tolerance, all(check.passed for check in checks), checks)
