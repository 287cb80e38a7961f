"""`review`: draw a sample for clinicians, and gather their labels in a web app or a spreadsheet."""

import contextlib
import socket
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from hoofbeats.calibration.units import Graded, graded_results
from hoofbeats.engine.interrupts import run_interruptibly
from hoofbeats.errors import InputError
from hoofbeats.evaluation.orders import listed
from hoofbeats.models.spec import is_this_machine
from hoofbeats.reviewing import candidates, drawing, importing, sheets
from hoofbeats.reviewing.candidates import Candidate
from hoofbeats.reviewing.desk import Desk
from hoofbeats.reviewing.feedback import feed_back
from hoofbeats.study import DEFAULT_FOLDER, Study
from hoofbeats.study.samples import Sampling
from hoofbeats.study.subjects import Kind, Role

DEFAULT_SIZE, DEFAULT_PORT = 100, 8463
_KINDS = (Kind.DIAGNOSIS, Kind.RUBRIC, Kind.CASE, Kind.ARENA)


class Review(Struct, frozen=True, kw_only=True):
    study: str
    drawn: dict[str, int] = {}
    """By kind."""
    queues: dict[str, int] = {}
    """Each rater's number of items."""
    needed: dict[str, int] = {}
    """The labels that the wanted width needs."""
    sheets: list[str] = []
    imported: int | None = None
    notes: list[str] = []

    def to_json(self) -> str:
        return msgspec.json.encode(self).decode()

    def serve(
        self,
        host: str = "127.0.0.1",
        port: int | None = None,
        *,
        public_name: str | None = None,
        include_cases: bool = False,
    ) -> None:
        """Print each rater's link and serve the app until Ctrl-C."""
        from hoofbeats.reviewing.server import ReviewServer

        is_local = is_this_machine(host) and host not in ("0.0.0.0", "::", "") and not public_name
        with Study(self.study) as opened:
            desk = Desk(opened.labels)
        if not is_local:
            _check_privacy(desk, include_cases, "be served beyond this machine")
        name = public_name or (socket.gethostname() if host in ("0.0.0.0", "::", "") else host)
        with _listener(host, port) as listener:
            address = f"{f'[{name}]' if ':' in name else name}:{listener.getsockname()[1]}"
            print(
                "\n".join(f"{rater.name}: http://{address}/r/{token}/" for token, rater in desk.team.items()),
                flush=True,
            )
            server = ReviewServer(self.study, {name.lower(), "localhost", "127.0.0.1", "::1"})
            with contextlib.suppress(KeyboardInterrupt):
                run_interruptibly(lambda stopped: server.serve(listener, stopped))
        with Study(self.study) as opened:
            print("\n".join(["Every label is saved.", *feed_back(opened.labels)]), file=sys.stderr)


def review(
    *,
    raters: str | Sequence[str] = (),
    size: int | None = None,
    overlap: float | None = None,
    kind: str | Sequence[str] = (),
    cases: str | Path | None = None,
    seed: int | None = None,
    width: float | None = None,
    sheet: str | Path | None = None,
    import_from: str | Path | Sequence[str | Path] = (),
    renew_links: bool = False,
    include_cases: bool = False,
    study: str | Path = DEFAULT_FOLDER,
) -> Review:
    """Draw or extend the sample, and deal it out; `.serve()` then starts the app.

    The options are those of `hoofbeats review`.
    With `width` it only says how many labels are needed, and with `import_from` it only reads labels.
    """
    if not ((size is None or size > 0) and 0 <= (overlap or 0) <= 1 and 0 < (1 if width is None else width) <= 1):
        raise InputError("--size takes a count above 0; --overlap and --width take a share from 0 to 1, such as 0.25.")
    files = [Path(file) for file in listed(import_from)]
    with Study(study, create=bool(cases or files)) as opened:
        book = opened.labels
        if files:
            imported = sum(importing.import_labels(book, file) for file in files)
            return Review(study=str(study), imported=imported, notes=list(feed_back(book)))
        earlier = book.sample.sampling()
        changes = {name: value for name, value in {"seed": seed, "overlap": overlap}.items() if value is not None}
        sampling = replace(earlier or Sampling(), **changes)
        if width or size or kind or cases or not earlier:
            graded = list(graded_results(opened, opened.scores.results()))
            found = _candidates(opened, graded, Path(cases) if cases else None, listed(kind), sampling.seed)
            if width:
                counts = drawing.labels_needed(width, graded, (one for own in found.values() for one in own.values()))
                needed = zip(("agreement", "correction"), counts, strict=True)
                return Review(study=str(study), needed={name: count for name, count in needed if count is not None})
            for own_kind, own in found.items():
                book.sample.extend(drawing.draw(book.sample, own_kind, own, size or DEFAULT_SIZE, sampling.seed))
        drawing.deal(book, _names(raters, opened), sampling)
        if renew_links:
            book.sample.renew_links()
        desk = Desk(book)
        if sheet:
            _check_privacy(desk, include_cases, "go into a sheet")
        return Review(
            study=str(study),
            drawn=dict(Counter(subject.kind.value for subject in desk.subjects.values())),
            queues={rater.name: len(desk.queue(rater)) for rater in desk.team.values()},
            sheets=[str(file) for file in sheets.write_sheets(desk, Path(sheet))] if sheet else [],
            notes=list(feed_back(book)),
        )


def _candidates(
    study: Study, graded: Sequence[Graded], cases: Path | None, named: Sequence[str], seed: int
) -> dict[Kind, dict[str, Candidate]]:
    kinds = {word.strip().lower() for text in named for word in text.split(",")} or (
        {Kind.CASE} if cases else set(_KINDS)
    )
    for unknown in kinds - set(_KINDS):
        raise InputError(f"There is no kind of item '{unknown}'. Use: {', '.join(_KINDS)}.")
    every = [
        *candidates.graded_answers(study, graded),
        *(candidates.built_cases(cases) if cases else ()),
        *(candidates.contests(study, study.scores.results(), seed) if Kind.ARENA in kinds else ()),
    ]
    found = {
        kind: own
        for kind in _KINDS
        if kind in kinds and (own := {one.id: one for one in reversed(every) if one.kind is kind})
    }
    if not found or (named and kinds - found.keys()):
        raise InputError(
            f"The study has nothing to review as {' or '.join(sorted(kinds - found.keys()))}. "
            f"Diagnoses and rubrics come "
            "from tasks answered in words, the arena needs two models on one of those, and built cases need --cases."
        )
    return found


def _names(raters: str | Sequence[str], study: Study) -> list[str]:
    names = [name.strip() for text in listed(raters) for name in text.split(",") if name.strip()]
    if len({*map(sheets.file_name, names), drawing.ADJUDICATOR.name}) <= len(names):
        raise InputError("--raters: give each rater a name of their own, other than 'adjudicator'.")
    return (
        names or [rater.name for rater in study.labels.sample.team().values() if rater.role is Role.RATER] or ["rater"]
    )


def _check_privacy(desk: Desk, include_cases: bool, fate: str) -> None:
    if not include_cases and any(subject.private for subject in desk.subjects.values()):
        raise InputError(f"Your own cases are private, and would {fate}. If that is permitted, add --include-cases.")


def _listener(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, DEFAULT_PORT if port is None else port), family=family)
    except (OSError, OverflowError) as error:
        raise InputError(f"Cannot listen on {host}: {error}. Name another --port or --host.") from error
