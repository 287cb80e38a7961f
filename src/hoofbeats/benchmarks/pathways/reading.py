"""The user's own pathways, from YAML or JSON Lines."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from string import ascii_uppercase
from typing import Annotated, Any, Literal, TypeAlias

import msgspec
from msgspec import Meta, Struct

from hoofbeats.benchmarks.base import Unavailable
from hoofbeats.benchmarks.pathways.form import Part, Pathway, Picture, Role, Step
from hoofbeats.benchmarks.pathways.keys import Key, OneOption, SeveralOptions
from hoofbeats.benchmarks.pathways.wording import PLACEHOLDER, Wording, joined, sentences
from hoofbeats.benchmarks.pathways.written import Diagnosis, Prose, ShortAnswer
from hoofbeats.errors import InputError
from hoofbeats.grading.rubric import MAJOR_PENALTY, MINOR_PENALTY, Criterion, Rubric
from hoofbeats.inputs.documents import read_documents
from hoofbeats.inputs.volumes import WINDOWS, Plane, Volume

_Word: TypeAlias = str | int | float
_Words: TypeAlias = _Word | list[_Word]
_SUBGROUPS = ("site", "imaging_protocol", "guideline")


class _Strict(Struct, forbid_unknown_fields=True):
    """A misspelt field would silently change what is asked."""


class _Volume(_Strict):
    path: str
    plane: Plane | None = None
    slices: Annotated[int, Meta(ge=1, le=500)] = 8
    window: Literal["brain", "soft-tissue", "lung", "bone"] | tuple[float, Annotated[float, Meta(gt=0)]] | None = None

    def volume(self) -> Volume:
        return Volume(
            self.path, self.plane, self.slices, WINDOWS[self.window] if isinstance(self.window, str) else self.window
        )


class _Rubric(_Strict):
    required: list[str] = []
    optional: list[str] = []
    major_errors: list[str] = []
    minor_errors: list[str] = []

    def rubric(self, step: str) -> Rubric:
        if not self.required:
            raise ValueError("a rubric needs at least one entry under 'required'")
        points = {"required": 2.0, "optional": 1.0, "major_errors": -MAJOR_PENALTY, "minor_errors": -MINOR_PENALTY}
        criteria = tuple(
            Criterion(f"{step}::{section}::{index}", section, text, worth, section in ("required", "major_errors"))
            for section, worth in points.items()
            for index, text in enumerate(getattr(self, section))
        )
        return Rubric(criteria, sum(one.points for one in criteria if not one.is_error))


class _Step(_Strict):
    question: str
    name: _Word | None = None
    time: _Word = ""
    kind: str = "care"
    evidence: _Words = []
    images: str | list[str] = []
    volume: str | _Volume | None = None
    options: list[_Word] | dict[str, _Word] = []
    answer: _Words | dict[str, _Words] | None = None
    answer_all: list[_Word] | None = None
    rubric: _Rubric | None = None
    care_for: dict[str, _Words] = {}


class _Pathway(_Strict):
    steps: Annotated[list[dict[str, Any]], Meta(min_length=1, max_length=500)]
    id: _Word | None = None
    patient: _Word | None = None
    context: str = ""
    site: _Word | None = None
    imaging_protocol: _Word | None = None
    guideline: _Word | None = None
    groups: dict[str, _Word] = {}


def read_pathways(path: Path, wording: Wording) -> list[Pathway]:
    documents = read_documents(path)
    if not any("steps" in map(_plain, document) for _, document in documents):
        raise Unavailable(f"{path.name} holds no pathways: no row has 'steps'.")
    pathways: dict[str, Pathway] = {}
    for position, (place, document) in enumerate(documents):
        try:
            pathway = _pathway(msgspec.convert(_tidied(document), _Pathway), position, wording)
            if pathways.setdefault(pathway.id, pathway) is not pathway:
                raise ValueError(f"the id '{pathway.id}' is used twice")
        except ValueError as error:
            problem = str(error).replace("`$.", "`")
            raise InputError(f"{path}, {place}: {problem}. docs/pathways.md gives the format.") from error
    return list(pathways.values())


def _plain(name: object) -> str:
    plain = re.sub(r"[\s-]+", "_", str(name).strip().lower())
    return {"guideline_version": "guideline", "patient_id": "patient", "answers": "answer"}.get(plain, plain)


def _tidied(fields: Mapping[Any, Any]) -> dict[str, Any]:
    return {_plain(name): value for name, value in fields.items() if value not in (None, "")}


def _pathway(given: _Pathway, position: int, wording: Wording) -> Pathway:
    name = str(position if given.id is None else given.id)
    steps: list[Step] = []
    history: list[Part] = []
    for number, fields in enumerate(given.steps, 1):
        try:
            written = msgspec.convert(_tidied(fields), _Step, strict=False)
            steps.append(_step(written, f"{name}/{written.name or number}", given, steps, history, wording))
        except ValueError as error:
            raise ValueError(f"step {number}: {error}") from error
        when = f"[{written.time}] " if written.time != "" else ""
        history += [Part(Role.HISTORY, f"- {when}{fact}\n") for fact in _texts(written.evidence)]
    facts = {**given.groups, **{field: getattr(given, field) for field in _SUBGROUPS}}
    groups: dict[str, tuple[str, ...]] = {
        grouping: (str(value),) for grouping, value in facts.items() if value is not None
    }
    return Pathway(name, tuple(steps), None if given.patient is None else str(given.patient), groups)


def _step(
    written: _Step, step_id: str, pathway: _Pathway, earlier: Sequence[Step], history: Sequence[Part], wording: Wording
) -> Step:
    name = step_id.rpartition("/")[2] if written.name is None else str(written.name)
    names = [step.name for step in earlier]
    if name in names:
        raise ValueError(f"the name '{name}' is used twice")
    key = _key(written, step_id, None if pathway.guideline is None else str(pathway.guideline))
    parts = wording.compose(list(_record(written, pathway, history)), written.question, key)
    refers_to = tuple(dict.fromkeys(PLACEHOLDER.findall(joined(parts))))
    for unknown in set(refers_to) - set(names):
        raise ValueError(f"{{{{{unknown}}}}} is not the name of an earlier step")
    pictures: list[Picture] = [*_texts(written.images)]
    if written.volume:
        pictures.append(Volume(written.volume) if isinstance(written.volume, str) else written.volume.volume())
    kind = _plain(written.kind)
    is_diagnosis = kind in ("diagnosis", "finding")
    return Step(
        step_id,
        key,
        parts,
        name,
        kind,
        is_diagnosis,
        str(written.time),
        tuple(pictures),
        refers_to=refers_to,
        rests_on=tuple(step.name for step in earlier if step.kind == "finding") if kind == "diagnosis" else (),
        care_for={
            diagnosis: tuple(key.in_words(_label(text, key.options) if key.options else text) for text in _texts(care))
            for diagnosis, care in written.care_for.items()
        },
    )


def _record(written: _Step, pathway: _Pathway, history: Sequence[Part]) -> Iterator[Part]:
    if pathway.context:
        yield from (
            *(part._replace(role=Role.CONTEXT) for part in sentences(pathway.context.strip())),
            Part(Role.FRAME, "\n\n"),
        )
    if pathway.guideline is not None:
        yield Part(Role.CONTEXT, f"Guideline version: {pathway.guideline}\n\n")
    if history:
        yield from (Part(Role.FRAME, "Record so far:\n"), *history, Part(Role.FRAME, "\n"))
    if facts := _texts(written.evidence):
        yield Part(Role.CONTEXT, f"Now ({written.time}):\n" if written.time != "" else "Now:\n")
        yield from (Part(Role.EVIDENCE, f"- {fact}\n") for fact in facts)


def _key(written: _Step, step_id: str, guideline: str | None) -> Key:
    given = [field for field in ("answer", "answer_all", "rubric") if getattr(written, field) not in (None, [])]
    if len(given) != 1:
        raise ValueError("give exactly one of 'answer', 'answer_all' and 'rubric'")
    if written.rubric:
        return Prose(written.rubric.rubric(step_id))
    options = _lettered(written.options)
    if written.answer_all:
        return SeveralOptions(options, {_label(text, options) for text in _texts(written.answer_all)})
    answer = written.answer
    if isinstance(answer, dict):
        if guideline not in answer:
            raise ValueError(
                f"the answer depends on the guideline ({', '.join(answer)}), and this pathway's is {guideline}"
            )
        answer = answer[guideline or ""]
    accepted = _texts([] if answer is None else answer)
    if not accepted:
        raise ValueError("the answer is empty")
    if options:
        return OneOption(options, [_label(text, options) for text in accepted])
    return (Diagnosis if _plain(written.kind) == "diagnosis" else ShortAnswer)(accepted)


def _lettered(options: Sequence[_Word] | Mapping[str, _Word]) -> dict[str, str]:
    if len(options) == 1 or len(options) > len(ascii_uppercase):
        raise ValueError("give from 2 to 26 options")
    if not isinstance(options, Mapping):
        return dict(zip(ascii_uppercase, map(str, options), strict=False))
    lettered = {label.strip().upper(): str(text) for label, text in options.items()}
    if len(lettered) < len(options) or not lettered.keys() <= set(ascii_uppercase):
        raise ValueError("label each option with a letter of its own")
    return lettered


def _label(answer: str, options: Mapping[str, str]) -> str:
    """An option is named by its text, or else by its letter."""
    by_text = [label for label, text in options.items() if text.strip().casefold() == answer.casefold()]
    if not by_text and answer.upper() not in options:
        raise ValueError(f"'{answer}' is neither the text nor the letter of an option")
    return by_text[0] if by_text else answer.upper()


def _texts(words: _Word | Sequence[_Word]) -> list[str]:
    texts = (" ".join(str(word).split()) for word in ([words] if isinstance(words, str | int | float) else words))
    return [text for text in texts if text]
