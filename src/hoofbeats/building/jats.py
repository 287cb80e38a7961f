"""Finds the case presentations in an article in PMC's JATS XML: one for each patient."""

import re
from collections.abc import Iterator, Sequence
from html.entities import html5
from typing import NamedTuple

from lxml import etree

from hoofbeats.building.drafts import Draft, Exclusion, Stage

_Element = etree._Element
_NUMBERING = re.compile(r"^\W*(?:\d+(?:\.\d+)*|[IVX]+(?=\.))[.)]?\s+")
_CASE_HEADING = re.compile(
    r"\bcases?\b(?![- ](?:control|definition|selection|fatality|finding|ascertainment|mix))"
    r"|^(?:clinical )?(?:observations?|vignette|presentation|history|report|summary|description)$"
    r"|^patient(?:'s)? (?:presentation|information|history|description|report|\d|[a-e]$)",
    re.I,
)
_STUDY_HEADING = re.compile(r"^(?:(?:materials?|patients?|subjects?) and )?method(?:s|ology)?\b", re.I)
_AFTER_THE_CASE = re.compile(
    r"discussion|conclu|comment|review|summary and|learning|teaching|lesson"
    r"|key points|take.home|consent|competing|conflict"
    r"|contribution|abbreviation|acknowledg|funding|supplement|disclosure|declaration|ethic|perspective|availability|references",
    re.I,
)
_ORDINAL = r"(?:\d{1,2}|[IVX]{1,4}|[A-E]|one|two|three|four|five|six)"
_ONE_PATIENT = re.compile(
    rf"(?:(?:case|patient|observation)(?: report| presentation| history| no\.?"
    rf"| number)?\s*#?\s*{_ORDINAL}\b|(?:first|second|third|fourth) (?:case|patient)\b)",
    re.I,
)
_NEXT_PATIENT = re.compile(
    rf"{_ONE_PATIENT.pattern}\s*[.:–-]|(?:the|our) (?:first|second|third|fourth) (?:case|patient)\b", re.I
)
_SEVERAL = re.compile(
    r"\b(?:two|three|four|five|six|[2-9]) (?:\w+ ){0,2}(?:cases|patients|members|siblings|case reports)\b|case series",
    re.I,
)
_A_PATIENT = re.compile(
    r"\b[\w.]+[- ](?:years?|months?|weeks?|days?|yr)s?[- ](?:old|of age)|\baged? (?:of )?\d"
    r"|\bin (?:his|her|their) (?:early |late |mid-?)?\w+(?:s|ties)\b"
    r"|\b(?:newborn|neonate|infant|primigravida|adolescent|teenage|elderly|middle-aged"
    r"|was born)\b|\b\d+[- ]?y/?o\b|\byoung (?:wo)?man",
    re.I,
)
_CREATIVE_COMMONS = re.compile(r"creativecommons\.org/(?:licenses/([a-z-]+)|publicdomain/(zero|mark))(?:/(\d\.\d))?")
_LICENCE_WORDS = {"NC": r"non-?\s?commercial", "ND": r"no-?\s?deriv", "SA": r"share-?\s?alike"}
_CITED = re.compile(r"\s*[\[(][\s,;–−-]*[\])]")
_SHORTEST_CASE = 200


class _Block(NamedTuple):
    text: str
    is_heading: bool = False


def read_articles(content: bytes, source: str) -> list[Draft | Exclusion]:
    """No DTD, entity or address in the file is ever followed."""
    try:
        root = etree.fromstring(
            content, etree.XMLParser(resolve_entities=False, load_dtd=False, no_network=True, remove_comments=True)
        )
    except etree.XMLSyntaxError as error:
        return [Exclusion(source, f"not well-formed XML ({error.msg[:120]})", Stage.FOUND)]
    for element in root.iter("{*}*") if root.tag.startswith("{") else ():
        element.tag = element.tag.rpartition("}")[2]
    articles = list(root.iter("article"))
    if not articles:
        return [Exclusion(source, "not a JATS article", Stage.FOUND)]
    return [
        one
        for at, article in enumerate(articles, 1)
        for one in _read(article, source if len(articles) == 1 else f"{source}#{at}")
    ]


def _read(article: _Element, source: str) -> Sequence[Draft | Exclusion]:
    for entity in article.iter(etree.Entity):
        entity.tail = html5.get(f"{getattr(entity, 'name', '')};", "") + (entity.tail or "")
    etree.strip_elements(article, etree.Entity, with_tail=False)
    body, title = article.find("body"), _text(article.find("front/article-meta/title-group/article-title"))
    if body is None:
        return [Exclusion(source, "the article has no full text", Stage.FOUND)]
    captions = {_label(float_): text for float_ in article.iter("fig", "table-wrap") if (text := _caption(float_))}
    _prune(body)
    kinds = " ".join(
        [
            article.get("article-type", ""),
            title,
            *map(_text, article.iterfind("front/article-meta/article-categories//subject")),
        ]
    )
    is_declared = bool(re.search(r"\bcases?\b(?![- ]control)", kinds, re.I))
    stories = _patients(list(_case_blocks(body, is_declared)))
    stories = [story for story in stories if len(story) >= _SHORTEST_CASE]
    if not stories or not (is_declared or _A_PATIENT.search(stories[0], 0, 600)):
        return [Exclusion(source, "no case presentation: it does not read as a case report", Stage.FOUND)]
    if len(stories) == 1 and _SEVERAL.search(title):
        return [Exclusion(source, "several patients in one account, which cannot be told apart", Stage.FOUND)]
    ids = {one.get("pub-id-type"): _text(one) for one in article.iterfind("front/article-meta/article-id")}
    number = (ids.get("pmcid") or ids.get("pmc") or "").removeprefix("PMC")
    name = f"PMC{number}" if number else ids.get("doi") or source
    date, licence = _date(article), _licence(article)
    return [
        Draft(
            id=f"{name}-{patient}",
            source=source,
            text=story,
            title=title,
            abstract=" ".join(map(_text, article.iterfind("front/article-meta/abstract//p"))),
            captions=captions,
            date=date,
            licence=licence,
            citation=_citation(article, title, date, ids.get("doi")),
            has_company=len(stories) > 1,
        )
        for patient, story in enumerate(stories, 1)
    ]


def _prune(body: _Element) -> None:
    """Leave the running text, without floats or citation numbers."""
    for reference in body.iter("xref"):
        if reference.get("ref-type") in ("bibr", "fn"):
            reference.tag = "dropped"
    for raised in body.iter("sup"):
        if raised.find("dropped") is not None:
            raised.tag = "dropped"
        elif (raised.text or "").lstrip("−-").isdigit():
            raised.text = f"^{raised.text}"
    etree.strip_elements(
        body, "dropped", "fig", "fig-group", "table-wrap", "supplementary-material", "tex-math", with_tail=False
    )


def _case_blocks(body: _Element, is_declared: bool) -> Iterator[_Block]:
    """From the first section that is about a case, up to the discussion."""
    sections = body.findall("sec")
    headings = [_heading(section) for section in sections]
    start = next(
        (
            at
            for at, heading in enumerate(headings)
            if _CASE_HEADING.search(heading) and not _AFTER_THE_CASE.match(heading)
        ),
        None,
    )
    if not is_declared and any(map(_STUDY_HEADING.match, headings)):
        return
    if start is not None:
        for at, section in enumerate(sections[start:], start):
            if at > start and _AFTER_THE_CASE.search(headings[at]):
                return
            yield from _blocks(section)
    elif is_declared:
        # With no such heading, the case starts at the first paragraph that opens on a patient.
        has_begun = False
        for block in _blocks(body):
            if has_begun and block.is_heading and _AFTER_THE_CASE.search(block.text):
                return
            has_begun = has_begun or bool(not block.is_heading and _A_PATIENT.search(block.text, 0, 160))
            yield from [block] * has_begun


def _blocks(section: _Element) -> Iterator[_Block]:
    yield _Block(_heading(section), is_heading=True)
    for child in section:
        if child.tag == "sec":
            yield from _blocks(child)
        elif child.tag in ("p", "list", "statement", "boxed-text", "disp-quote"):
            if child.tag == "statement":
                yield _Block(_text(child.find("label")) or _heading(child), is_heading=True)
            parts = [child] if child.tag == "p" else child.iterfind(".//p")
            yield from (_Block(text) for part in parts if (text := _CITED.sub("", _text(part))))


def _patients(blocks: Sequence[_Block]) -> list[str]:
    stories: list[list[str]] = [[]]
    for text, is_heading in blocks:
        if marker := (_ONE_PATIENT if is_heading else _NEXT_PATIENT).match(text):
            stories.append([])
            is_label = not marker[0][-1].isalpha()
            stories[-1] += (
                []
                if is_heading
                else [text[marker.end() :].strip() if is_label else f"The patient{text[marker.end() :]}"]
            )
        elif not is_heading:
            stories[-1].append(text)
    # What stands before the first numbered patient is about them all, unless it is the first patient.
    is_patient = len(stories) == 1 or (len(stories) == 2 and _A_PATIENT.search(" ".join(stories[0]), 0, 200))
    return ["\n\n".join(story) for story in stories[0 if is_patient else 1 :]]


def _text(element: _Element | None) -> str:
    return (
        ""
        if element is None
        else " ".join(etree.tostring(element, method="text", encoding="unicode", with_tail=False).split())
    )


def _heading(section: _Element) -> str:
    return _NUMBERING.sub("", _text(section.find("title"))).rstrip(".: ")


def _label(float_: _Element) -> str:
    number = re.search(r"\d+", _text(float_.find("label")) or float_.get("id", ""))
    return f"{'Figure' if float_.tag == 'fig' else 'Table'} {number[0] if number else 1}"


def _caption(float_: _Element) -> str:
    caption = float_.find("caption")
    return "" if caption is None else " ".join(filter(None, map(_text, caption)))


def _date(article: _Element) -> str:
    """The earliest that is known to the day, or else the earliest."""
    dates = []
    for date in article.iterfind("front/article-meta/pub-date"):
        parts = [_text(date.find(part)) for part in ("year", "month", "day")]
        known = next((at for at, part in enumerate(parts) if not part.isdecimal()), 3)
        dates += ["-".join(part.zfill(2) for part in parts[:known])] * bool(known)
    return min(dates, key=lambda date: (-len(date), date), default="")


def _licence(article: _Element) -> str:
    """A Creative Commons licence by its short name, or else the article's own words."""
    statements = list(article.iter("license", "copyright-statement"))
    markup = " ".join(etree.tostring(one, encoding="unicode") for one in statements)
    words = " ".join(map(_text, statements))
    found = list(_CREATIVE_COMMONS.finditer(markup))
    # An article's data may have a waiver of its own beside the article's licence.
    if link := next((link for link in found if link[1]), None):
        return f"CC {link[1].upper()} {link[3] or ''}".strip()
    if re.search(r"creative commons.{0,40}attribution", words, re.I):
        return "-".join(["CC BY", *(short for short, long in _LICENCE_WORDS.items() if re.search(long, words, re.I))])
    return "CC0" if found else words[:200]


def _citation(article: _Element, title: str, date: str, doi: str | None) -> str:
    authors = [_text(name) for name in article.iterfind("front/article-meta/contrib-group/contrib/name/surname")]
    journal = _text(article.find("front/journal-meta//journal-title"))
    parts = [
        ", ".join(authors[:3]) + " et al" * (len(authors) > 3),
        title,
        f"{journal} {date[:4]}".strip(),
        doi and f"doi:{doi}",
    ]
    return ". ".join(filter(None, parts))
