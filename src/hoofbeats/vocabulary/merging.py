"""Decides which ids of different releases are one disease, and what lies above each."""

from collections.abc import Callable, Iterable, Sequence

from hoofbeats.vocabulary.lexicon import name_key
from hoofbeats.vocabulary.naming import name_table
from hoofbeats.vocabulary.records import ICD, MONDO, Entry


def ancestor_ids(start: str, parents_of: Callable[[str], Iterable[str]]) -> set[str]:
    found: set[str] = set()
    waiting = [start]
    while waiting:
        new = set(parents_of(waiting.pop())) - found
        found |= new
        waiting += new
    return found


def find_owners(entries: Sequence[Entry]) -> dict[str, str]:
    """Each id's concept: the one that it is mapped to, else the one with the same name, else its own.

    No mapping merges two Mondo terms, so a loose one cannot chain distinct diseases together.
    """
    mondo = [entry for entry in entries if entry.name and entry.id.startswith(MONDO)]
    owners = {entry.id: entry.id for entry in mondo}
    by_name = {name: ids[0] for name, ids in name_table(mondo).items() if len(ids) == 1}
    for entry in entries:
        if entry.id.startswith(MONDO) and entry.id in owners:
            for equivalent in entry.equivalents:
                owners.setdefault(equivalent, owners[entry.id])
    taken = {(owner, curie.partition(":")[0]) for curie, owner in owners.items()}
    for entry in entries:
        if entry.name and entry.id not in owners:
            mapped = (owners[other] for other in entry.equivalents if other in owners)
            is_heading = entry.id.startswith(ICD) and " and " in entry.name
            name = entry.id if is_heading else name_key(entry.name)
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


def find_parents(entries: Sequence[Entry], owners: dict[str, str]) -> dict[str, list[str]]:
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
