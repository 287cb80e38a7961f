"""A calibration as plain cells, for the terminal, a notebook and the report."""

from collections.abc import Iterator

from hoofbeats.calibration.findings import Agreement, Calibration
from hoofbeats.comparison.tables import Table
from hoofbeats.comparison.wording import Scale
from hoofbeats.results import Metric

_SHARE = Scale("share")
_LEANS = {True: " favoured", False: " wronged", None: ""}


def calibration_tables(calibration: Calibration) -> Iterator[Table]:
    every = [
        _workloads(calibration),
        _agreements(calibration),
        *_corrections(calibration),
        _ratings(calibration),
        *map(_confusion, calibration.agreements),
    ]
    return (table for table in every if table.rows)


def agreement_in_words(calibration: Calibration) -> str:
    sentences = [
        f"On {one.n:,} labels ({one.labels}), agreement for {one.grader} was {_SHARE.both(one.agreement)}"
        + (f", with kappa {_decimal(one.kappa)}." if one.kappa else ".")
        for one in calibration.agreements
    ]
    return " ".join(sentences) or "No grade in this study has been checked against a clinician's."


def _decimal(metric: Metric | None, digits: int = 2) -> str:
    if metric is None:
        return ""
    ends = "" if metric.low is None else f" ({metric.low:.{digits}f} to {metric.high:.{digits}f})"
    return f"{metric.value:.{digits}f}{ends}".replace("-", "−")


def _workloads(calibration: Calibration) -> Table:
    rows = [
        [
            one.labels,
            *(f"{count:,}" for count in (one.drawn, one.labelled, one.by_several, one.waiting)),
            _SHARE.both(one.adjudication_rate),
            _SHARE.both(one.borderline),
        ]
        for one in calibration.workloads
    ]
    headings = ["labels", "drawn", "labelled", "by several", "to adjudicate", "adjudication rate", "borderline"]
    return Table("The review so far", headings, rows)


def _agreements(calibration: Calibration) -> Table:
    rows = [
        [
            one.labels,
            one.grader,
            f"{one.n:,}",
            _SHARE.both(one.agreement),
            _decimal(one.kappa),
            _decimal(one.alpha),
            _SHARE.both(one.sensitivity),
            _SHARE.both(one.specificity),
        ]
        for one in calibration.agreements
    ]
    note = (
        "Automatic grades are taken before any override, and the sample is weighted back to all the grades. "
        "Sensitivity and specificity are for the same disease, or a criterion met."
    )
    return Table(
        "Agreement", ["labels", "grader", "n", "agreement", "kappa", "alpha", "sensitivity", "specificity"], rows, note
    )


def _corrections(calibration: Calibration) -> Iterator[Table]:
    scores = [
        [
            one.task,
            one.model,
            _SHARE.both(one.automatic),
            _SHARE.both(one.corrected),
            _SHARE.both(one.favour, signed=True) + _LEANS[one.is_favoured],
        ]
        for one in calibration.corrected
        if not one.minus
    ]
    note = (
        "By prediction-powered inference. The lean is how many points more the "
        "grader flatters a model than the average one."
    )
    yield Table(
        "Scores corrected for grader error", ["task", "model", "automatic", "corrected", "grader's lean"], scores, note
    )
    leads = [
        [
            one.task,
            one.model,
            one.minus,
            _SHARE.both(one.automatic, signed=True),
            _SHARE.both(one.corrected, signed=True),
        ]
        for one in calibration.corrected
        if one.minus
    ]
    yield Table("Differences corrected for grader error", ["task", "first", "second", "automatic", "corrected"], leads)


def _ratings(calibration: Calibration) -> Table:
    rows = [
        [one.scope, one.model, f"{one.games:,}", _decimal(one.rating, 0), f"{one.elo:.0f}"]
        for one in calibration.ratings
    ]
    note = "Elo follows the Wilhelm Foundation's arena. It depends on the order of the votes, and has no interval."
    return Table("Arena ratings", ["scope", "model", "games", "Bradley-Terry", "Elo"], rows, note)


def _confusion(one: Agreement) -> Table:
    rows = [[label, *map(_SHARE.both, cells.values())] for label, cells in one.confusion.items()]
    return Table(
        f"Confusion: {one.grader}, on {one.labels}", ["label", *(f"called {name}" for name in one.confusion)], rows
    )
