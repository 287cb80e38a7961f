"""Builds a step's prompt from a template, or finds the parts of a prompt that the data stores whole."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from hoofbeats.benchmarks import prompts
from hoofbeats.benchmarks.pathways.form import Part, Role
from hoofbeats.benchmarks.pathways.keys import Key

PLACEHOLDER = re.compile(r"\{\{ *([^{}\n]{1,200}?) *\}\}")
_FIELD = re.compile(r"\{(case|question|options|request)\}(\s*)")
_SENTENCE = re.compile(r".+?(?:[.!?](?=\s+[^a-z\s])\s*|[。！？；\n]\s*|\Z)", re.S)
_ENTRY = r"- .*\n(?:[ \t]+\S.*\n)*"


class Wording:
    """A template with the fields `{case}`, `{question}`, `{options}` and `{request}`: built in, or the user's."""

    def __init__(self, name: str, own_file: str | None, required: Collection[str]) -> None:
        self._template = prompts.from_file(own_file, required) if own_file else prompts.built_in(name)
        self._requests = {kind: request_for(kind) for kind in ("one", "several", "short", "prose")}

    def record(self) -> dict[str, str]:
        requests = {f"request_{kind}": text for kind, text in self._requests.items()}
        return self._template.record() | (requests if "{request}" in self._template.text else {})

    def compose(self, case: Sequence[Part], question: str, key: Key) -> tuple[Part, ...]:
        """A field with nothing in it leaves no gap."""
        listed = "\n".join(f"{label}. {text}" for label, text in key.options.items())
        fields = {
            "case": case,
            "question": [Part(Role.QUESTION, question)],
            "options": [Part(Role.OPTIONS, listed)] if listed else [],
            "request": [Part(Role.OPTIONS if listed else Role.QUESTION, self._requests[key.request])],
        }
        parts: list[Part] = []
        role, position = Role.FRAME, 0
        for field in _FIELD.finditer(self._template.text):
            parts.append(Part(role, self._template.text[position : field.start()]))
            if filling := fields[field[1]]:
                role = Role.FRAME if field[1] == "case" else filling[0].role
                gap = field[2].removeprefix("\n") if filling[-1].text.endswith("\n") else field[2]
                parts += [*filling, Part(role, gap)]
            position = field.end()
        return tuple(part for part in [*parts, Part(role, self._template.text[position:])] if part.text)


def request_for(kind: str) -> str:
    return prompts.built_in(f"request-{kind}").text


def sentences(text: str) -> list[Part]:
    """A story as separate pieces of evidence, which join to the same text."""
    return [Part(Role.EVIDENCE, sentence) for sentence in _SENTENCE.findall(text)]


def parts_of(prompt: str, options: Mapping[str, str], *, question: str = "", heading: str = "") -> tuple[Part, ...]:
    """The parts of a complete prompt, which join to the same text. What cannot be told apart counts as the question."""
    options_at = len(prompt)
    if options:
        label, text = next(iter(options.items()))
        lines = re.finditer(rf"^[(（]?{label}[^\w\n]{{1,3}}{re.escape(text.strip()[:30])}", prompt, re.M)
        options_at = max((line.start() for line in lines), default=options_at)
    head = prompt[:options_at]
    history = heading and re.search(rf"{re.escape(heading)}\s*\n((?:{_ENTRY})+)", head)

    def before_options() -> Iterator[Part]:
        if history:
            yield Part(Role.CONTEXT, head[: history.start(1)])
            yield from (Part(Role.HISTORY, entry) for entry in re.findall(_ENTRY, history[1]))
        start = history.end() if history else 0
        question_at = max(start, head.rfind(question)) if question else start
        yield from (Part(Role.CONTEXT, head[start:question_at]), Part(Role.QUESTION, head[question_at:]))

    return tuple(part for part in (*before_options(), Part(Role.OPTIONS, prompt[options_at:])) if part.text)


def filled(parts: Sequence[Part], fills: Mapping[str, str]) -> list[Part]:
    """In one pass, so that braces in a model's answer are never read as a placeholder."""
    return [
        part._replace(text=PLACEHOLDER.sub(lambda found: fills.get(found[1], found[0]), part.text))
        if "{{" in part.text
        else part
        for part in parts
    ]


def joined(parts: Sequence[Part]) -> str:
    return "".join(part.text for part in parts)
