"""Mondo's OBO and OBO Graph JSON releases, and its SSSOM mapping sets."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

import msgspec

from hoofbeats.errors import InputError
from hoofbeats.vocabulary.merging import ancestor_ids
from hoofbeats.vocabulary.records import Entry, Release
from hoofbeats.vocabulary.vocabulary import canonical_id

_NOT_HUMAN_DISEASE = {"MONDO:0005583", "MONDO:0021125"}  # animal diseases; characteristics such as "rare"
_KEPT_PREFIXES = ("MONDO:", "ORPHA:", "OMIM:", "OMIMPS:", "ICD10CM:")
_RELEASE_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_OBO_SYNONYM = re.compile(r'"((?:[^"\\]|\\.)*)" (\w+)(.*)')
_IRIS = {
    "purl.obolibrary.org/obo/MONDO_": "MONDO:",
    "www.orpha.net/ORDO/Orphanet_": "ORPHA:",
    "omim.org/entry/": "OMIM:",
    "omim.org/phenotypicSeries/PS": "OMIMPS:",
    "purl.bioontology.org/ontology/ICD10CM/": "ICD10CM:",
}


def human_diseases(entries: Sequence[Entry]) -> list[Entry]:
    parents = defaultdict(tuple, {entry.id: entry.parents for entry in entries if entry.name})
    return [
        entry
        for entry in entries
        if entry.id.startswith("MONDO:")
        and _NOT_HUMAN_DISEASE.isdisjoint({entry.id, *ancestor_ids(entry.id, parents.__getitem__)})
    ]


def read_obo(text: str, path: Path) -> Release:
    header: dict[str, list[str]] = defaultdict(list)
    terms = []
    tags = header
    for number, line in enumerate(text.splitlines(), start=1):
        if line.startswith("["):
            tags = defaultdict(list)
            if line.strip() == "[Term]":
                terms.append((number, tags))
        elif line.strip() and not line.startswith("!"):
            tag, colon, value = line.partition(":")
            if not colon:
                raise InputError(f"{path}, line {number}: expected `tag: value`. Download the file again.")
            tags[tag].append(value.strip())
    entries = []
    for number, tags in terms:
        if not tags["id"]:
            raise InputError(f"{path}, line {number}: this term has no id. Download the file again.")
        entries += _obo_entries(tags)
    return Release("mondo", _date_in(*header["data-version"]), human_diseases(entries))


def _obo_entries(tags: dict[str, list[str]]) -> list[Entry]:
    curie = tags["id"][0]
    if tags["is_obsolete"] == ["true"]:
        return [Entry(successor, equivalents=(curie,)) for successor in _ids(tags["replaced_by"])[:1]]
    synonyms = [
        re.sub(r"\\(.)", r"\1", match[1])
        for match in map(_OBO_SYNONYM.match, tags["synonym"])
        if match and match[2] == "EXACT" and not match[3].startswith((" EXCLUDE", " DEPRECATED"))
    ]
    equivalents = _ids(xref for xref in tags["xref"] if '"MONDO:equivalentTo"' in xref)
    return [Entry(curie, "".join(tags["name"][:1]), tuple(synonyms), _ids(tags["is_a"]), equivalents)]


class _Value(msgspec.Struct):
    pred: str = ""
    val: str = ""


class _Meta(msgspec.Struct, rename="camel"):
    version: str = ""
    deprecated: bool = False
    synonyms: list[_Value] = []
    basic_property_values: list[_Value] = []

    def ids(self, predicate: str) -> tuple[str, ...]:
        return _ids(value.val for value in self.basic_property_values if value.pred.endswith(predicate))


class _Node(msgspec.Struct):
    id: str
    lbl: str = ""
    meta: _Meta = msgspec.field(default_factory=_Meta)


class _Edge(msgspec.Struct):
    sub: str
    pred: str
    obj: str


class _Graph(msgspec.Struct):
    nodes: list[_Node]
    edges: list[_Edge] = []
    meta: _Meta = msgspec.field(default_factory=_Meta)


class _Document(msgspec.Struct):
    graphs: list[_Graph]


def read_obo_graph(text: str, path: Path) -> Release:
    try:
        graphs = msgspec.json.decode(text, type=_Document).graphs
    except msgspec.DecodeError as error:
        raise InputError(f"{path} is not OBO Graph JSON: {error}. Give Mondo's mondo.json.") from error
    parents = defaultdict(list)
    for edge in (edge for graph in graphs for edge in graph.edges if edge.pred == "is_a"):
        parents[edge.sub].append(edge.obj)
    entries = []
    for node in (node for graph in graphs for node in graph.nodes):
        curie, meta = _id(node.id), node.meta
        if meta.deprecated:
            entries += [Entry(successor, equivalents=(curie,)) for successor in meta.ids("IAO_0100001")[:1]]
        else:
            synonyms = tuple(synonym.val for synonym in meta.synonyms if synonym.pred == "hasExactSynonym")
            entries.append(Entry(curie, node.lbl, synonyms, _ids(parents[node.id]), meta.ids("#exactMatch")))
    return Release("mondo", _date_in(*(graph.meta.version for graph in graphs)), human_diseases(entries))


def read_sssom(text: str, path: Path) -> Release:
    """Only exact matches make equivalents."""
    lines = list(enumerate(text.splitlines(), start=1))
    (_, header), *rows = [(n, line.split("\t")) for n, line in lines if line.strip() and line[0] != "#"]
    entries = []
    for number, cells in rows:
        row = dict(zip(header, cells, strict=False))
        if not all(row.get(column) for column in ("subject_id", "predicate_id", "object_id")):
            raise InputError(
                f"{path}, line {number}: a mapping needs subject_id, predicate_id and object_id, "
                "separated by tabs. Download the file again."
            )
        ids = sorted(_ids((row["subject_id"], row["object_id"])), key=lambda id_: not id_.startswith("MONDO:"))
        if row["predicate_id"] == "skos:exactMatch" and not row.get("predicate_modifier") and len(ids) == 2:
            entries.append(Entry(ids[0], equivalents=(ids[1],)))
    return Release("mondo", _date_in(*(line for _, line in lines if "mapping_set_version" in line)), entries)


def _id(reference: str) -> str:
    bare = reference.partition(" ")[0]
    address = bare.partition("://")[2]
    for base, prefix in _IRIS.items():
        if address.startswith(base):
            return prefix + address.removeprefix(base)
    return canonical_id(bare)


def _ids(references: Iterable[str]) -> tuple[str, ...]:
    return tuple(curie for curie in map(_id, references) if curie.startswith(_KEPT_PREFIXES))


def _date_in(*texts: str) -> str:
    return match[0] if (match := _RELEASE_DATE.search(" ".join(texts))) else "undated"
