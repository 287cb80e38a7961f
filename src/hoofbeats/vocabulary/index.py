"""Releases merged into concepts, with the look-up tables that are too slow to make at each start."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import msgspec

from hoofbeats.vocabulary.lexicon import name_key, term_set
from hoofbeats.vocabulary.merging import ancestor_ids, find_owners, find_parents
from hoofbeats.vocabulary.naming import NameTable, abbreviation_table, grouped, name_table
from hoofbeats.vocabulary.records import ICD, Concept, Entry, Release
from hoofbeats.vocabulary.supplement import Supplement

# Raise this with any change to the word lists or to how names are read and merged.
RULES = 2

_SUBCATEGORY_LENGTH = len("ICD10CM:A00.0")


class Index(msgspec.Struct, frozen=True):
    version: str
    concepts: list[Concept]
    aliases: dict[str, str]
    """Equivalent id to concept id."""
    names: NameTable
    """Key of a name to the ids of the concepts that go by it."""
    abbreviations: NameTable
    inclusions: NameTable
    usage: dict[str, int]
    """Every known term, with the number of diseases whose preferred name has it."""


def build_index(releases: Sequence[Release], version: str) -> Index:
    """Where releases disagree on a name or on the direction of a link, the earlier one wins."""
    entries = [entry for release in releases for entry in release.entries]
    supplement = Supplement(entries, find_owners(entries))
    entries += supplement.entries
    owners = supplement.owners()
    groups: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        if entry.id in owners:
            groups[owners[entry.id]].append(entry)
    parents = find_parents(entries, owners)
    aliases = {alias: owner for alias, owner in owners.items() if alias != owner}
    equivalents = grouped((owner, alias) for alias, owner in aliases.items())
    labels = {owner: next(e.name for e in group if e.id == owner and e.name) for owner, group in groups.items()}
    diseases = {owner: found for owner, name in labels.items() if (found := _unnumbered_terms(owner, name))}
    codes = [owner for owner in labels if owner.startswith(ICD) and len(owner) == _SUBCATEGORY_LENGTH]
    breadth = _count_beneath(diseases, parents) | _count_beneath(codes, parents)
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
    names = name_table(concepts) | {name: (owners[curie],) for name, curie in supplement.names.items()}
    inclusions = grouped(
        (name_key(name), owner) for owner, group in groups.items() for e in group for name in e.inclusions
    )
    used = Counter(term for found in diseases.values() for term in found)
    usage = {term: used[term] for name in (*names, *inclusions) for term in name.split()}
    return Index(version, concepts, aliases, names, abbreviation_table(concepts, names), inclusions, usage)


def _count_beneath(counted: Iterable[str], parents: dict[str, list[str]]) -> Counter[str]:
    return Counter(above for owner in counted for above in ancestor_ids(owner, parents.__getitem__))


def _unnumbered_terms(owner: str, name: str) -> list[str]:
    """Empty for what would inflate a count of diseases: numbered subtypes and ICD's billing detail."""
    found = sorted(term_set(name))
    return [] if owner.startswith(ICD) or any(term.isdigit() for term in found) else found


def _synonyms(label: str, group: Sequence[Entry]) -> tuple[str, ...]:
    names = {name.lower(): name for entry in group for name in (entry.name, *entry.synonyms) if name}
    return tuple(name for lower, name in names.items() if lower != label.lower())
