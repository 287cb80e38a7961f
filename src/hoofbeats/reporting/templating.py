"""Renders the templates. Everything is escaped, so users' and models' words stay text."""

import re
from functools import cache
from pathlib import Path

import jinja2
from markupsafe import Markup, escape

_FOLDER = Path(__file__).with_name("page")


@cache
def templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_FOLDER),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"blanks": _with_blanks_marked, "kind": lambda chart: type(chart).__name__}
    return environment


def asset(name: str) -> Markup:
    return Markup((_FOLDER / name).read_text(encoding="utf-8"))


def _with_blanks_marked(text: str) -> Markup:
    return Markup(re.sub(r"\[\[(.*?)\]\]", r"<mark>[\1]</mark>", str(escape(text))))
