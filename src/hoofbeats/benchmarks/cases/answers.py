"""A row's accepted diagnoses and its options, however the table gives them."""

import re
from collections.abc import Sequence
from string import ascii_uppercase
from typing import NamedTuple

from hoofbeats.benchmarks.cases.cells import entries, phrase, unpacked
from hoofbeats.benchmarks.cases.chat import stated_diagnosis
from hoofbeats.benchmarks.cases.layout import POSITIONS, REPLIES, Layout
from hoofbeats.benchmarks.options import comparable
from hoofbeats.digests import seeded_number
from hoofbeats.errors import InputError
from hoofbeats.inputs.header import plain_name
from hoofbeats.inputs.tables import Row

_IN_LISTS = "|\n;"
_LETTER = re.compile(r"(?:option )?\(?([a-z])[.)]?", re.IGNORECASE)
_NUMBER = re.compile(r"(\d\d?)(?:\.0)?")
_LABELLED = re.compile(r"\(?([a-z])[.):] +(.+)", re.IGNORECASE)


class Answers(NamedTuple):
    accepted: list[str]
    """The gold first."""
    options: tuple[str, ...] = ()
    gold_index: int = 0


def read_answers(rows: Sequence[Row], layout: Layout) -> list[Answers]:
    accepted = [_accepted(row, layout) for row in rows]
    if layout["options"] and not layout["distractors"]:
        options = _lists(rows, layout["options"])
        first = _first_position(rows[0], layout["diagnosis"][0], accepted, options)
        return [_among_options(*parts, first) for parts in zip(rows, accepted, options, strict=True)]
    golds = [own[0] for own in accepted if own[0]]
    if golds and all(_LETTER.fullmatch(gold) or _NUMBER.fullmatch(gold) for gold in golds):
        raise InputError(
            f"{rows[0].path}: '{layout['diagnosis'][0]}' holds letters or numbers, and there are no options for them "
            "to point to. Name the columns with --column diagnosis=YOURS or --column options=YOURS."
        )
    return [_with_distractors(*parts) for parts in zip(accepted, _lists(rows, layout["distractors"]), strict=True)]


def _accepted(row: Row, layout: Layout) -> list[str]:
    found = []
    for column in layout["diagnosis"]:
        if plain_name(column) in REPLIES:
            found.append(stated_diagnosis(row.text(column)))
        else:
            # In one diagnosis, a semicolon or a line break comes before a complication, not another answer.
            found += entries(row, column, _IN_LISTS if plain_name(column) == "diagnoses" else "|")
    found += [entry for column in layout["also_accepted"] for entry in entries(row, column, _IN_LISTS)]
    return list(dict.fromkeys(filter(None, map(phrase, found)))) or [""]


def _lists(rows: Sequence[Row], columns: Sequence[str]) -> list[list[str]]:
    """Each row's options or distractors: one to a column, or all in one cell."""
    if len(columns) != 1 or plain_name(columns[0]).rstrip("1") == "distractor":
        return [[phrase(row.cells.get(column)) for column in columns] for row in rows]
    lists = [_listed(row, columns[0]) for row in rows]
    # Names of diseases have commas too, so commas separate only where every cell has as many.
    filled = [own for own in lists if own]
    commas = {own[0].count(",") if len(own) == 1 else 0 for own in filled}
    if len(commas) == 1 and min(commas) > 1:
        return [[part.strip() for entry in own for part in entry.split(",")] for own in lists]
    return lists


def _listed(row: Row, column: str) -> list[str]:
    value = unpacked(row.cells.get(column))
    if not isinstance(value, dict):
        return [*map(phrase, entries(row, column, _IN_LISTS))]
    texts = value.get("text")
    listed = (
        texts if isinstance(texts, list) else [value[key] for key in sorted(value, key=lambda k: (len(str(k)), str(k)))]
    )
    return [phrase(entry.get("value", entry) if isinstance(entry, dict) else entry) for entry in listed]


def _with_distractors(accepted: list[str], distractors: list[str]) -> Answers:
    """Such a row gives its options no order, so the gold gets a place that says nothing."""
    options = [*filter(None, distractors)]
    if not options:
        return Answers(accepted)
    place = seeded_number(accepted[0], options) % (len(options) + 1)
    return Answers(accepted, (*options[:place], accepted[0], *options[place:]), place)


def _first_position(row: Row, column: str, accepted: list[list[str]], options: list[list[str]]) -> int:
    """Whether a column of numbers counts the options from 0 or from 1."""
    numbered = [
        (int(number[1]), len([*filter(None, own)]))
        for golds, own in zip(accepted, options, strict=True)
        if golds[0] not in own and (number := _NUMBER.fullmatch(golds[0]))
    ]
    if not numbered or any(number == 0 for number, _ in numbered):
        return 0
    if any(number == count for number, count in numbered):
        return 1
    if plain_name(column) in map(plain_name, POSITIONS):
        return 0
    raise InputError(f"{row.path}: '{column}' could count the options from 0 or from 1. Give letters or the text.")


def _among_options(row: Row, accepted: list[str], options: list[str], first: int) -> Answers:
    while options and not options[-1]:
        options.pop()
    labelled = [_LABELLED.fullmatch(option) for option in options]
    if "".join(found[1].upper() if found else "?" for found in labelled) == ascii_uppercase[: len(options)]:
        options = [found[2] for found in labelled if found]
    places = [_place(row, gold, options, first) for gold in accepted]
    named = [gold if place is None else options[place] for gold, place in zip(accepted, places, strict=True)]
    place = next((place for place in places if place is not None), 0)
    return Answers(named, tuple(options), place)


def _place(row: Row, gold: str, options: list[str], first: int) -> int | None:
    """Where the option is that a gold gives by its text, its letter or its number."""
    labelled = _LABELLED.fullmatch(gold)
    spelt = [*map(comparable, options)]
    for text in (gold, *([labelled[2]] if labelled else [])):
        if text and comparable(text) in spelt:
            return options.index(text) if text in options else spelt.index(comparable(text))
    if letter := _LETTER.fullmatch(gold):
        place = ord(letter[1].upper()) - ord("A")
    elif number := _NUMBER.fullmatch(gold):
        place = int(number[1]) - first
    else:
        return None
    if not 0 <= place < len(options):
        raise row.error(f"the answer is '{gold}', but there are {len(options)} options. Correct one or the other.")
    return place
