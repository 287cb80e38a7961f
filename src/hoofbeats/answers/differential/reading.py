"""Decide which of a reply's lists and statements are its answer."""

import re

from hoofbeats.answers.differential.cues import Commitment
from hoofbeats.answers.differential.lines import Line, read_lines
from hoofbeats.answers.differential.lists import Listing, find_lists
from hoofbeats.answers.differential.names import read_name, read_names
from hoofbeats.answers.differential.prose import Statement, find_statements, firmest
from hoofbeats.answers.differential.topics import Topic
from hoofbeats.answers.differential.wording import ends_as_disease, is_named_outright
from hoofbeats.answers.no_answer import declines

_OFFERS_A_CHOICE = re.compile(r" (?:or|vs\.?|versus|/) ", re.I)
_BOLD_IN_SENTENCE = re.compile(r"[a-z:,](?<!not) \*\*([^*\n]{1,200})\*\*")
_IN_PASSING = (Commitment.MENTIONED, Commitment.UNFAMILIAR)
_SHORTEST_ENUMERATION = 3


def read_differential(text: str) -> list[str]:
    """The diagnoses that a reply names, likeliest first; empty if it names none."""
    lines = read_lines(text)
    listings = find_lists(lines)
    if len(listings) == 1 and _is_whole_reply(listings[0], lines):
        return listings[0].names  # the usual case, which needs no sentence read
    return _differential(lines, listings, find_statements(lines)) or _stressed(text, lines)


def read_diagnosis(text: str) -> str | None:
    """The diagnosis that a reply states as final or most likely, or else the first of its differential."""
    lines = read_lines(text)
    statements = find_statements(lines)
    names = _differential(lines, find_lists(lines), statements) or _stressed(text, lines)
    stated = firmest(statements)
    # Inside a list, "Diagnosis:" labels every entry and singles out none.
    needed = Commitment.LIKELIEST if stated and lines[stated.line].marker else Commitment.STATED
    if stated and stated.commitment >= needed:
        return next((name for name in names if _is_abbreviated(name, stated.name)), stated.name)
    return next(iter(names), None)


def _is_whole_reply(listing: Listing, lines: list[Line]) -> bool:
    return listing.is_numbered and listing.start == 0 and listing.last is lines[-1]


def _differential(lines: list[Line], listings: list[Listing], statements: list[Statement]) -> list[str]:
    listing = _best_list(listings)
    if listing and _is_whole_reply(listing, lines):
        return listing.names
    if listing and (listing.topic > Topic.UNSTATED or listing.sounds_clinical):
        if listing.last.marker or len(listing.names) > 1:
            return _led_by_statement(listing, statements)
        return _from_prose([*_as_statements(listing, lines), *statements], lines)
    # Nothing marks any list as the answer, so one counts only if no sentence answers firmly.
    listing = listing or next(filter(_holds_diagnoses_despite_heading, listings), None)
    stated = firmest(statements)
    if listing and not _declines(lines):
        needed = Commitment.FAVOURED if listing.is_numbered else Commitment.MENTIONED
        if stated is None or stated.commitment < needed or stated.name in listing.names:
            return listing.names
    return _from_prose(statements, lines)


def _holds_diagnoses_despite_heading(listing: Listing) -> bool:
    """Models put the differential under "Analysis" or "Assessment" too."""
    return (
        listing.topic is Topic.OTHER
        and any(map(is_named_outright, listing.names))
        and 2 * sum(map(ends_as_disease, listing.names)) > max(len(listing.names), 2)
    )


def _best_list(listings: list[Listing]) -> Listing | None:
    candidates: list[Listing] = []
    can_be_extended = False
    for listing in listings:
        if listing.topic is Topic.MORE_DIAGNOSES and can_be_extended:
            candidates[-1].names += listing.names
        elif listing.topic > Topic.OTHER:
            candidates.append(listing)
            can_be_extended = listing.sounds_clinical
    return max(candidates, key=_claim_to_be_the_answer, default=None)


def _claim_to_be_the_answer(listing: Listing) -> tuple[int, ...]:
    # A later list replaces a draft only if it is announced; an unannounced one is the model running on.
    recency = listing.start if listing.topic >= Topic.DIAGNOSES else -listing.start
    is_final = listing.topic is Topic.FINAL
    return (
        listing.sounds_clinical,
        len(listing.names) > 1,
        is_final,
        listing.is_numbered,
        listing.topic,
        recency,
    )


def _led_by_statement(listing: Listing, statements: list[Statement]) -> list[str]:
    """The list, behind the diagnosis that the reply puts above it. A numbered list keeps its own order."""
    stated = firmest(statements)
    needed = Commitment.FAVOURED if listing.topic is Topic.MORE_DIAGNOSES else Commitment.STATED
    if stated is None or stated.commitment < needed:
        return listing.names
    others = [name for name in listing.names if not _is_same(name, stated.name)]
    if len(others) < len(listing.names):
        return listing.names if listing.is_numbered else [stated.name, *others]
    if listing.topic is Topic.UNSTATED and not any(map(is_named_outright, listing.names)):
        return [stated.name]  # an unannounced list beside a conclusion gives its grounds
    if listing.is_numbered and (listing.topic is Topic.FINAL or stated.line >= listing.start):
        return listing.names
    return [stated.name, *others]


def _as_statements(listing: Listing, lines: list[Line]) -> list[Statement]:
    """A lone unmarked line is the answer itself, or a whole differential with commas for line breaks."""
    text = lines[listing.start].text
    names = read_names(text)
    if len(names) < _SHORTEST_ENUMERATION or names[0] != listing.names[0] or _OFFERS_A_CHOICE.search(text):
        names = listing.names
    return [Statement(name, Commitment.STATED, listing.start) for name in names]


def _from_prose(statements: list[Statement], lines: list[Line]) -> list[str]:
    if _declines(lines):
        statements = [statement for statement in statements if statement.commitment not in _IN_PASSING]
    first = firmest(statements)
    if first is None:
        return []
    names = {_identity(first.name): first.name}
    for statement in statements:
        if statement.commitment is Commitment.ALTERNATIVE or (
            statement.commitment is first.commitment is Commitment.STATED
        ):
            names.setdefault(_identity(statement.name), statement.name)
    return list(names.values())


def _stressed(text: str, lines: list[Line]) -> list[str]:
    """The last resort for wording that no cue covers: the one disease that a sentence sets in bold."""
    names = {name for span in _BOLD_IN_SENTENCE.findall(text) if (name := read_name(span.strip()))}
    diseases = list(filter(ends_as_disease, names))
    return diseases if len(diseases) == 1 and not _declines(lines) else []


def _declines(lines: list[Line]) -> bool:
    return any(declines(line.text) for line in lines if not line.marker)


def _is_same(listed: str, stated: str) -> bool:
    return _identity(listed) == _identity(stated) or _is_abbreviated(listed, stated)


def _is_abbreviated(listed: str, stated: str) -> bool:
    return f"({stated})" in listed


def _identity(name: str) -> str:
    return name.partition(" (")[0].casefold()
