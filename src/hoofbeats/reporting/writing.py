"""`report`: put a study's findings, cases and methods into one page."""

import base64
import hashlib
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

from hoofbeats import __version__
from hoofbeats.calibration import calibrate_study
from hoofbeats.calibration.tables import agreement_in_words, calibration_tables
from hoofbeats.comparison import wording
from hoofbeats.comparison.analysis import Analysis, analyse
from hoofbeats.comparison.questions import Questions
from hoofbeats.comparison.tables import Table, standings, tables
from hoofbeats.errors import InputError
from hoofbeats.evaluation.opening import current_study
from hoofbeats.reporting import methods
from hoofbeats.reporting.casebook import Casebook, packed
from hoofbeats.reporting.charting import Family, charts, families
from hoofbeats.reporting.charts import Chart
from hoofbeats.reporting.templating import asset, templates
from hoofbeats.study import DEFAULT_FOLDER, Study

DEFAULT_FILE = "hoofbeats-report.html"


class Section(NamedTuple):
    title: str
    headline: str
    evidence: str
    baselines: str
    warnings: list[str]
    audit: list[str]
    charts: list[Chart]
    tables: list[Table]
    methods: str
    prompt: str


def report(
    out: str | Path = DEFAULT_FILE, *, include_cases: bool = False, study: str | Path = DEFAULT_FOLDER, **questions: Any
) -> Path:
    """Write the report and return its path. It takes the questions that `compare` takes, such as `by` and `model`."""
    path = Path(out)
    with current_study(study) as opened:
        opened.protect(path)
        analyses = analyse(opened, Questions.checked(**questions))
        holds_cases = include_cases and any(one.lineup.first.private for one in analyses)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            mode = 0o600 if holds_cases else 0o666
            with open(path, "w", encoding="utf-8", opener=lambda name, flags: os.open(name, flags, mode)) as file:
                file.writelines(_page(opened, analyses, include_cases))
        except OSError as error:
            raise InputError(f"Cannot write {out}: {error.strerror}. Name another file with --out.") from error
    return path


def _page(study: Study, analyses: Sequence[Analysis], include_cases: bool) -> Iterator[str]:
    def may_quote(analysis: Analysis) -> bool:
        return include_cases or not analysis.lineup.first.private

    grouped = families(analyses)
    browsed = [one for family in grouped for one in (family.main, *family.variants)]
    results = [result for one in analyses for result in one.lineup.models.values()]
    calibration = calibrate_study(study, results)
    script = asset("cases.js")
    return (
        templates()
        .get_template("report.html")
        .generate(
            sections=[_section(family, may_quote(family.main)) for family in grouped],
            browsed=[one.board.title for one in browsed],
            data=_data([Casebook(study, one, with_text=may_quote(one)) for one in browsed]),
            calibration=list(calibration_tables(calibration)),
            statistics=methods.STATISTICS,
            agreement=(agreement := agreement_in_words(calibration)),
            models=methods.models_table(results),
            checklist=methods.checklist([family.main for family in grouped], agreement),
            withheld=not all(map(may_quote, analyses)),
            confidential=include_cases and any(one.lineup.first.private for one in analyses),
            made=f"{date.today():%d %B %Y}".lstrip("0"),
            version=__version__,
            style=asset("report.css"),
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )
    )


def _section(family: Family, with_text: bool) -> Section:
    board, first = family.main.board, family.main.lineup.first
    scale = wording.Scale(board.metric)
    variants = [standings(one.board)._replace(title=one.board.title) for one in family.variants]
    unfinished = [f"{one.board.title}: {line}" for one in family.variants for line in wording.incomplete(one.board)]
    return Section(
        board.title,
        wording.headline(board),
        " ".join(wording.evidence(board)),
        ", ".join(f"{one.model.removeprefix('baseline:')} {scale.score(one.score.value)}" for one in board.baselines),
        [*wording.incomplete(board), *unfinished, *board.warnings, *_reversals(list(wording.reversals(board)))],
        first.audit,
        charts(family, names_groups=with_text),
        [*tables(board), *variants],
        methods.task_methods(family.main, with_text=with_text),
        first.provenance.prompt["text"],
    )


def _reversals(lines: list[str]) -> list[str]:
    more = f" The same holds for {wording.counted(len(lines) - 1, 'more model')}." * (len(lines) > 1)
    return [line + more for line in lines[:1]]


def _data(casebooks: Sequence[Casebook]) -> Iterator[tuple[str, str]]:
    """Each piece is compressed on a second core while the next is read."""
    for number, casebook in enumerate(casebooks):
        yield f"index-{number}", packed(casebook.index())
    with ThreadPoolExecutor(1) as packer:
        waiting = []
        for number, casebook in enumerate(casebooks):
            for at, piece in enumerate(casebook.pieces()):
                waiting.append((f"piece-{number}-{at}", packer.submit(packed, piece)))
                if len(waiting) > 1:
                    name, future = waiting.pop(0)
                    yield name, future.result()
        yield from ((name, future.result()) for name, future in waiting)
