"""The case browser's data: a small index, and details in compressed pieces that the page opens as it needs them."""

import base64
import io
import zlib
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
import numpy as np

from hoofbeats.comparison.analysis import Analysis
from hoofbeats.comparison.panel import Column
from hoofbeats.errors import InputError
from hoofbeats.records import MISSING, Generate, Image, Item, Likelihood, Outcome, Reply
from hoofbeats.results import SCALED
from hoofbeats.study import Study

CASES_PER_PIECE = 200
_IMAGES_PER_STEP, _MOST_IMAGES, _IMAGE_SIDE = 4, 1500, 448
_NOT_ASKED, _WRONG, _PARTLY, _RIGHT, _NO_GRADE = range(5)
_UNPARSED, _UNCERTAIN = 8, 16
_DETAILS_SHOWN = ("failure", "thinned", "state")
_encode = msgspec.json.Encoder().encode


def packed(content: bytes) -> str:
    """Base64 holds nothing that could end the element that it stands in."""
    return base64.b64encode(zlib.compress(content, 3)).decode()


class Casebook:
    """One leaderboard's cases. A pathway is one case of several steps."""

    def __init__(self, study: Study, analysis: Analysis, *, with_text: bool) -> None:
        self._study, self._panel, self._with_text = study, analysis.panel, with_text
        self._columns = {one.model: analysis.panel.columns[one.model] for one in analysis.board.standings}
        self._template = analysis.lineup.first.provenance.prompt["text"]
        starts = np.array(self._panel.steps) == 0
        self._case_of_row = np.cumsum(starts) - 1
        self._first_rows = np.flatnonzero(starts).tolist()
        self._is_pathway = not starts.all()
        self._images_left = _MOST_IMAGES

    def index(self) -> bytes:
        panel, rows = self._panel, self._first_rows
        names = panel.cluster_names if self._is_pathway else panel.ids
        before, has_case, after = self._template.partition("{case}")
        return _encode(
            {
                "models": list(self._columns),
                "ids": [names[row] for row in rows] if self._with_text else [str(at + 1) for at in range(len(rows))],
                "golds": [panel.golds[row] if self._with_text and not self._is_pathway else "" for row in rows],
                "marks": [self._marks(column) for column in self._columns.values()],
                "piece": CASES_PER_PIECE,
                "hasText": self._with_text,
                "frame": [before.rpartition("}")[2], after.partition("{")[0]]
                if has_case and not self._is_pathway
                else None,
            }
        )

    def pieces(self) -> Iterator[bytes]:
        count = len(self._first_rows) if self._with_text else 0
        places = []
        for column in self._columns.values():
            piece_of_item = self._case_of_row[column.item_rows] // CASES_PER_PIECE
            order = np.argsort(piece_of_item, kind="stable")
            places.append(
                np.split(order, np.searchsorted(piece_of_item[order], range(1, count // CASES_PER_PIECE + 1)))
            )
        for number, start in enumerate(range(0, count, CASES_PER_PIECE)):
            yield self._piece(start, min(CASES_PER_PIECE, count - start), [own[number].tolist() for own in places])

    def _marks(self, column: Column) -> list[int]:
        grades = column.marks.grades
        metric = "same" if self._panel.metric.startswith(SCALED) else self._panel.metric
        scores = np.array([grade.scores.get(metric, 0.0) for grade in grades])[column.item_grades]
        cases, count = self._case_of_row[column.item_rows], len(self._first_rows)
        weights = column.item_weights

        def any_of(items: Any) -> Any:
            return np.bincount(cases, items, count) > 0

        mean = np.bincount(cases, scores * weights, count) / np.bincount(cases, weights, count).clip(1e-12)
        states = [~any_of(None), any_of(column.ended(*MISSING)), mean > 0.999, mean > 0]
        is_doubted = np.array([bool(grade.bounds) for grade in grades])[column.item_grades]
        marks = np.select(states, [_NOT_ASKED, _NO_GRADE, _RIGHT, _PARTLY], _WRONG)
        listed: list[int] = (
            marks + _UNPARSED * any_of(column.ended(Outcome.UNPARSED)) + _UNCERTAIN * any_of(is_doubted)
        ).tolist()
        return listed

    def _piece(self, start: int, count: int, positions: Sequence[list[int]]) -> bytes:
        cases: list[dict[int, dict[str, Any]]] = [{} for _ in range(count)]
        prompts: dict[tuple[bytes, int], int] = {}
        shown: list[dict[str, Any]] = []
        for model, (column, own) in enumerate(zip(self._columns.values(), positions, strict=True)):
            items = self._study.scores.items_at(column.result, own)
            replies = self._study.replies.with_request_keys(item.reply_id for item in items.values())
            for case, position in zip((self._case_of_row[column.item_rows[own]] - start).tolist(), own, strict=True):
                item = items[position]
                if item.step not in cases[case]:
                    step = {name: item.details.get(name) for name in ("name", "time")}
                    cases[case][item.step] = step | {"gold": item.gold, "answers": []}
                answer = _answer(model, item, column.result.primary)
                if item.reply_id:
                    request, reply = replies[item.reply_id]
                    if (request, item.part) not in prompts:
                        prompts[request, item.part] = len(shown)
                        shown.append(self._prompt(item))
                    answer |= {"prompt": prompts[request, item.part], **_reply(reply, item)}
                cases[case][item.step]["answers"].append(answer)
        return _encode({"prompts": shown, "cases": [[steps[at] for at in sorted(steps)] for steps in cases]})

    def _prompt(self, item: Item) -> dict[str, Any]:
        request, _ = self._study.replies.exchange(item.reply_id)
        if isinstance(request, Likelihood):
            return {"text": request.contexts[item.part], "continuations": request.continuations}
        if not isinstance(request, Generate):
            return {}
        images = request.images
        some = images[:: max(1, len(images) // _IMAGES_PER_STEP)][: min(_IMAGES_PER_STEP, self._images_left)]
        self._images_left -= len(some)
        previews = [preview for image in some if (preview := _preview(image))]
        return {"text": request.prompt, "options": request.options, "images": previews, "sent": len(images)}


def _answer(model: int, item: Item, primary: str) -> dict[str, Any]:
    answer = {
        "model": model,
        "outcome": item.outcome,
        "answer": item.answer,
        "score": item.score(primary),
        "rulings": item.grade.rulings,
    }
    if item.details:
        answer["details"] = {name: item.details[name] for name in _DETAILS_SHOWN if name in item.details}
    return answer


def _reply(reply: Reply, item: Item) -> dict[str, Any]:
    fields: dict[str, Any] = {"reply": reply.text or reply.detail}
    if reply.reasoning:
        fields["reasoning"] = reply.reasoning
    if reply.logliks:
        fields["logliks"] = reply.logliks[item.part]
    return fields


def _preview(image: Image) -> str | None:
    """Pixels alone, so that no header travels with a report. None if the file has gone."""
    from hoofbeats.inputs.pixels import read_pixels

    try:
        pixels = read_pixels(image)
    except InputError:
        return None
    pixels.thumbnail((_IMAGE_SIDE, _IMAGE_SIDE))
    pixels.info.clear()
    pixels.save(file := io.BytesIO(), "JPEG", quality=80)
    return base64.b64encode(file.getvalue()).decode()
