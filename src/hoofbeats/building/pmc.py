"""Open-access articles of a journal and a span of dates, from Europe PMC's REST API."""

import calendar
import json
import os
import re
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlencode

from hoofbeats.building.drafts import Draft, Exclusion, Stage
from hoofbeats.building.jats import read_articles
from hoofbeats.errors import HoofbeatsError, InputError
from hoofbeats.inputs.downloads import download, home

SECONDS_BETWEEN_CALLS = 0.34
_API = "https://www.ebi.ac.uk/europepmc/webservices/rest"
_PAGE_SIZE = 1000
_TRIES = 4
_DATE = re.compile(r"\d{4}(-\d\d){0,2}")
NOT_FETCHED = "could not be downloaded"


def query_articles(journal: str, since: str | None, until: str | None) -> Iterator[Draft | Exclusion]:
    """Each article is downloaded once and kept."""
    for article in _search(_query(journal, since, until)):
        path = home() / "pmc" / f"{article}.xml"
        try:
            found = read_articles(
                (path if path.is_file() else _fetch(f"{article}/fullTextXML", path)).read_bytes(), article
            )
        except HoofbeatsError as error:
            found = [Exclusion(article, f"{NOT_FETCHED}: {error.__cause__}", Stage.FOUND)]
        for one in found:
            is_closed = isinstance(one, Draft) and not re.fullmatch(r"CC0|CC BY(-NC)?(-SA)?( [\d.]+)?", one.licence)
            yield Exclusion(article, "its licence does not allow derived work", Stage.FILTERED) if is_closed else one


def _query(journal: str, since: str | None, until: str | None) -> str:
    for date in filter(None, (since, until)):
        if not _DATE.fullmatch(date):
            raise InputError(f"'{date}' is not a date for a PMC query. Write YYYY, YYYY-MM or YYYY-MM-DD.")
    first, last = since or "1900", until or "2999"
    if len(last) == len("YYYY-MM") and 1 <= int(last[5:]) <= 12:
        last += f"-{calendar.monthrange(int(last[:4]), int(last[5:]))[1]}"
    span = f"{first}{'-01-01'[len(first) - 4 :]} TO {last}{'-12-31'[len(last) - 4 :]}"
    name = re.sub(r'["\\]', " ", journal).strip()
    field = "ISSN" if re.fullmatch(r"\d{4}-\d{3}[\dX]", name) else "JOURNAL"
    return f'{field}:"{name}" AND FIRST_PDATE:[{span}] AND OPEN_ACCESS:y AND IN_EPMC:y'


def _search(query: str) -> Iterator[str]:
    cursor, seen = "*", set()
    with tempfile.TemporaryDirectory() as scratch:
        while cursor and cursor not in seen:
            seen.add(cursor)
            fields = {
                "query": query,
                "format": "json",
                "resultType": "idlist",
                "pageSize": _PAGE_SIZE,
                "cursorMark": cursor,
            }
            try:
                page = json.loads(_fetch(f"search?{urlencode(fields)}", Path(scratch, "page")).read_bytes())
                ids, cursor = [hit.get("pmcid", "") for hit in page["resultList"]["result"]], page.get("nextCursorMark")
            except (ValueError, KeyError, TypeError, AttributeError) as error:
                raise HoofbeatsError("Europe PMC's search gave no list of articles. Try again later.") from error
            yield from (article for article in ids if re.fullmatch(r"PMC\d+", article))


def _fetch(route: str, path: Path) -> Path:
    for attempt in range(1, _TRIES + 1):
        time.sleep(SECONDS_BETWEEN_CALLS * 4 ** (attempt - 1))
        try:
            return download(f"{os.environ.get('EUROPE_PMC_URL', _API)}/{route}", path)
        except HoofbeatsError as error:
            if attempt == _TRIES or getattr(error.__cause__, "code", None) in (400, 403, 404):
                raise
    return path
