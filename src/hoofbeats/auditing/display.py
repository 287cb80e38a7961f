"""An audit as text for a terminal."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.text import Text

from hoofbeats.auditing.findings import Audit, Examined, Finding
from hoofbeats.results import Metric
from hoofbeats.terminal import format_metric, plain

_IDS_SHOWN, _EXAMPLES_SHOWN = 12, 3


def render(audit: Audit) -> RenderableType:
    parts = [part for examined in audit.sets for part in _set(audit, examined)]
    return Group(*parts, *(plain(f"- {note}", "dim") for note in audit.notes))


def _set(audit: Audit, examined: Examined) -> Iterator[RenderableType]:
    blind = examined.blind
    score = format_metric("accuracy", Metric(blind.accuracy, blind.low, blind.high))
    against = "by naming the commonest gold" if blind.chance is None else f"where chance is {blind.chance:.1%}"
    yield plain(f"Audit of {examined.task}: {examined.passing:,} of {examined.n:,} rows pass", "bold")
    yield plain(f"A solver that never sees the case scores {score}, {against}.")
    findings = [finding for finding in audit.findings if finding.task == examined.task]
    if not findings:
        yield plain("No check found anything.")
    for finding in findings:
        yield Text()
        yield plain(finding.check, "bold") + plain(f" ({finding.count:,} of {examined.n:,} rows)", "not bold")
        yield Padding(Group(plain(finding.message), *_rows(finding)), (0, 0, 0, 2), expand=False)
    yield Text()


def _rows(finding: Finding) -> Iterator[Text]:
    more = ", ... (--json names all)" * (finding.count > _IDS_SHOWN)
    yield plain(f"ids {', '.join(finding.ids[:_IDS_SHOWN])}{more}", "dim")
    examples: dict[str, str] = {}
    for name, seen in finding.evidence.items():
        if len(examples) < _EXAMPLES_SHOWN:
            examples.setdefault(seen, name)
    yield from (plain(f"{name}: {seen}", "dim") for seen, name in examples.items())
