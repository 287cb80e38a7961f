"""Releases merged into concepts, with the look-up tables that are too slow to make at each start."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

import msgspec

from hoofbeats.vocabulary.lexicon import ABBREVIATIONS, GENERIC, is_designator, key, terms
from hoofbeats.vocabulary.records import Concept, Entry, Release
from hoofbeats.vocabulary.spelling import fold, words

# Raise this with any change to spelling, lexicon, the word lists or this module: fetched indexes are rebuilt.
RULES = 1

_ABBREVIATION = re.compile(r"(?=.*[A-Z].*[A-Z0-9])(?!.*[a-z]{3})[\w-]{2,10}")
ICD = "ICD10CM:"


class Index(msgspec.Struct, frozen=True):
    version: str
    concepts: list[Concept]
    aliases: dict[str, str]
    """Equivalent id to concept id."""
    names: dict[str, tuple[str, ...]]
    """Key of a name to the ids of the concepts that go by it."""
    abbreviations: dict[str, tuple[str, ...]]
    inclusions: dict[str, tuple[str, ...]]
    usage: dict[str, int]
    """Every known term, with the number of diseases whose preferred name has it."""


def is_abbreviation(name: str) -> bool:
    return bool(_ABBREVIATION.fullmatch(name))


def abbreviation_key(folded: str) -> str:
    return "".join(words(folded))


def ancestor_ids(start: str, parents_of: Callable[[str], Iterable[str]]) -> set[str]:
    found: set[str] = set()
    waiting = [start]
    while waiting:
        new = set(parents_of(waiting.pop())) - found
        found |= new
        waiting += new
    return found


def build_index(releases: Sequence[Release], version: str) -> Index:
    """Where releases disagree on a name or on the direction of a link, the earlier one wins."""
    entries = [entry for release in releases for entry in release.entries]
    owners = _owners(entries)
    groups: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        if entry.id in owners:
            groups[owners[entry.id]].append(entry)
    parents = _parents(entries, owners)
    aliases = {alias: owner for alias, owner in owners.items() if alias != owner}
    equivalents = _invert((owner, alias) for alias, owner in aliases.items())
    labels = {
        owner: next(e.name for e in group if e.id == owner and e.name) for owner, group in groups.items()
    }
    diseases = {owner: found for owner, name in labels.items() if (found := _unnumbered_terms(owner, name))}
    breadth = Counter(above for owner in diseases for above in ancestor_ids(owner, parents.__getitem__))
    concepts = [
        Concept(
            id=owner,
            name=labels[owner],
            synonyms=_synonyms(labels[owner], group),
            parents=tuple(parents[owner]),
            equivalents=equivalents.get(owner, ()),
            breadth=breadth[owner],
        )
        for owner, group in groups.items()
    ]
    names = _names(concepts)
    inclusions = _invert(
        (_name_key(name), owner) for owner, group in groups.items() for e in group for name in e.inclusions
    )
    used = Counter(term for found in diseases.values() for term in found)
    usage = {term: used[term] for name in (*names, *inclusions) for term in name.split()}
    return Index(version, concepts, aliases, names, _abbreviations(concepts, names), inclusions, usage)


def _name_key(name: str) -> str:
    return key(terms(fold(name)))


def _invert(pairs: Iterable[tuple[str, str]]) -> dict[str, tuple[str, ...]]:
    grouped: dict[str, dict[str, None]] = defaultdict(dict)
    for left, right in pairs:
        grouped[left][right] = None
    return {left: tuple(rights) for left, rights in grouped.items() if left}


def _owners(entries: Sequence[Entry]) -> dict[str, str]:
    """Each id's concept: the one that it is mapped to, else the one with the same name, else its own.

    Two Mondo terms are never merged, so a loose mapping cannot chain distinct diseases together.
    """
    mondo = [entry for entry in entries if entry.name and entry.id.startswith("MONDO:")]
    owners = {entry.id: entry.id for entry in mondo}
    by_name = {name: ids[0] for name, ids in _names(mondo).items() if len(ids) == 1}
    for entry in entries:
        if entry.id.startswith("MONDO:") and entry.id in owners:
            for equivalent in entry.equivalents:
                owners.setdefault(equivalent, owners[entry.id])
    taken = {(owner, curie.partition(":")[0]) for curie, owner in owners.items()}
    for entry in entries:
        if entry.name and entry.id not in owners:
            mapped = (owners[other] for other in entry.equivalents if other in owners)
            is_heading = entry.id.startswith(ICD) and " and " in entry.name
            name = entry.id if is_heading else _name_key(entry.name)
            owner = next(mapped, None) or by_name.setdefault(name, entry.id)
            # Orphanet lists no disease twice, whereas ICD-10-CM has both "X" and "X, unspecified".
            slot = (owner, entry.id.partition(":")[0])
            owners[entry.id] = entry.id if slot in taken and not entry.id.startswith(ICD) else owner
            taken.add(slot)
    for entry in entries:
        if entry.id in owners:
            for equivalent in entry.equivalents:
                owners.setdefault(equivalent, owners[entry.id])
    return owners


def _parents(entries: Sequence[Entry], owners: dict[str, str]) -> dict[str, list[str]]:
    parents: dict[str, list[str]] = {owner: [] for owner in owners.values()}
    for entry in entries:
        child = owners.get(entry.id)
        # ICD-10-CM files a disease where it is convenient, so its links count only where it alone has the disease.
        if child is None or (child != entry.id and entry.id.startswith(ICD)):
            continue
        for parent in filter(None, map(owners.get, entry.parents)):
            known = parent == child or parent in parents[child]
            if not known and child not in ancestor_ids(parent, parents.__getitem__):
                parents[child].append(parent)
    return parents


def _unnumbered_terms(owner: str, name: str) -> set[str]:
    """Empty for what would inflate a count of diseases: numbered subtypes and ICD's billing detail."""
    if owner.startswith(ICD):
        return set()
    found = set(terms(fold(name)))
    return set() if any(term.isdigit() for term in found) else found


def _synonyms(label: str, group: Sequence[Entry]) -> tuple[str, ...]:
    names = {name.lower(): name for entry in group for name in (entry.name, *entry.synonyms) if name}
    return tuple(name for lower, name in names.items() if lower != label.lower())


def _names(named: Sequence[Concept] | Sequence[Entry]) -> dict[str, tuple[str, ...]]:
    """A preferred name outranks another concept's synonym."""
    synonyms = _invert(
        (_name_key(name), item.id) for item in named for name in item.synonyms if not is_abbreviation(name)
    )
    names = synonyms | _invert((_name_key(item.name), item.id) for item in named)
    return {name: ids for name, ids in names.items() if _is_distinctive(name)}


def _is_distinctive(name_key: str) -> bool:
    found = set(name_key.split())
    return not all(map(is_designator, found - GENERIC)) or len(found) > 1 or len(name_key) > 3


def _abbreviations(
    concepts: Sequence[Concept], names: dict[str, tuple[str, ...]]
) -> dict[str, tuple[str, ...]]:
    def meanings() -> Iterator[tuple[str, str]]:
        for short, long in ABBREVIATIONS.items():
            for meaning in long.split("|"):
                yield from ((short, owner) for owner in names.get(_name_key(meaning), ()))
        for concept in concepts:
            for name in filter(is_abbreviation, concept.synonyms):
                yield abbreviation_key(fold(name)), concept.id

    return _invert(meanings())
