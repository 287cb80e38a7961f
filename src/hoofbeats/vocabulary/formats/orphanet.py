"""Orphadata's XML: the nomenclature (product 1) and the classifications (product 3)."""

import re
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, fromstring

from hoofbeats.errors import InputError
from hoofbeats.vocabulary.records import Entry, Release

_STATUS = re.compile(r"^(?:OBSOLETE|NON RARE IN EUROPE): ")
_SOURCES = {"OMIM": "OMIM:{}", "MONDO": "MONDO:{:0>7}"}


def read_orphanet(content: bytes, path: Path) -> Release:
    if b"<!ENTITY" in content:
        raise InputError(f"{path} defines XML entities, which Orphadata's files do not. Download it again.")
    try:
        root = fromstring(content)
    except (ParseError, LookupError, ValueError) as error:
        raise InputError(f"{path} is not well-formed XML: {error}. Download it again.") from error
    entries = [_disorder(disorder, path) for disorder in root.iterfind("DisorderList/Disorder")]
    for node in root.iter("ClassificationNode"):
        for parent in node.iterfind("Disorder"):
            entries.append(_disorder(parent, path))
            for child in node.iterfind("ClassificationNodeChildList/ClassificationNode/Disorder"):
                entries.append(Entry(_id(child, path), parents=(_id(parent, path),)))
    return Release("orphanet", root.get("date", "undated").partition(" ")[0], entries)


def _id(disorder: Element, path: Path) -> str:
    code = disorder.findtext("OrphaCode") or disorder.findtext("OrphaNumber")
    if not code:
        raise InputError(f"{path}: disorder {disorder.get('id')} has no OrphaCode. Download the file again.")
    return f"ORPHA:{code.strip()}"


def _disorder(disorder: Element, path: Path) -> Entry:
    """A retired entry stays, since benchmarks still use its code, beneath the entry that it was moved to."""
    equivalents = tuple(
        pattern.format(reference.findtext("Reference", "").removeprefix("MONDO:"))
        for source, pattern in sorted(_SOURCES.items())
        for reference in disorder.iterfind(f"ExternalReferenceList/ExternalReference[Source='{source}']")
        if reference.findtext("DisorderMappingRelation/Name", "").partition(" ")[0] == "E"
    )
    moved_to = tuple(
        f"ORPHA:{code}"
        for association in disorder.iterfind("DisorderDisorderAssociationList/DisorderDisorderAssociation")
        if association.findtext("DisorderDisorderAssociationType/Name") == "Moved to"
        and (code := association.findtext("TargetDisorder/OrphaCode"))
    )
    return Entry(
        id=_id(disorder, path),
        name=_STATUS.sub("", disorder.findtext("Name", "").strip()),
        synonyms=tuple(synonym.text for synonym in disorder.iterfind("SynonymList/Synonym") if synonym.text),
        parents=moved_to,
        equivalents=equivalents,
    )
