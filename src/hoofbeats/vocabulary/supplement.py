"""The project's own synonyms and families, which add what clinicians say to what the releases list."""

from collections.abc import Sequence

from hoofbeats.vocabulary.lexicon import WORD_LISTS, name_key, read_word_list
from hoofbeats.vocabulary.naming import grouped, name_table
from hoofbeats.vocabulary.records import ICD, LOCAL, Entry


class Supplement:
    def __init__(self, entries: Sequence[Entry], owners: dict[str, str]) -> None:
        named = [entry for entry in entries if entry.name and entry.id in owners]
        self._owners = owners
        self._listed = name_table(named)
        self._preferred = grouped((name_key(entry.name), entry.id) for entry in named if entry.id == owners[entry.id])
        self._merged: dict[str, str] = {}
        self.entries: list[Entry] = []
        self.names: dict[str, str] = {}
        """Key of a name to the one concept that it means, whatever else the releases give it to."""
        for name, synonyms in read_word_list(WORD_LISTS / "synonyms.txt"):
            self._add_synonyms([name, *synonyms.split(" | ")])
        for family, members in read_word_list(WORD_LISTS / "families.txt"):
            parents = (self._concept([family]),)
            for member in members.split(" | "):
                self.entries.append(Entry(self._concept([member]), parents=parents))

    def owners(self) -> dict[str, str]:
        """Each id's concept, once the concepts that are synonyms have been merged."""
        added = {entry.id: entry.id for entry in self.entries if entry.name}
        return {curie: self._merged.get(owner, owner) for curie, owner in self._owners.items()} | added

    def _add_synonyms(self, names: Sequence[str]) -> None:
        concept = self._concept(names)
        self.entries.append(Entry(concept, synonyms=tuple(name.removeprefix("*") for name in names)))
        for name in map(name_key, names):
            for other in self._preferred.get(name, ()):
                if other not in self.names.values():
                    self._merged[other] = concept
            self.names[name] = concept

    def _concept(self, names: Sequence[str]) -> str:
        """Made where no release has one."""
        label = names[0].removeprefix("*")
        keys = [name_key(name) for name in names]
        if keys[0] not in self.names:
            listed = [self._owners[curie] for name in keys for curie in self._listed.get(name, ())]
            found = listed if label == names[0] else []
            local = LOCAL + label.lower().replace(" ", "-")
            concept = min(found, key=lambda curie: curie.startswith(ICD), default=local)
            self.names[keys[0]] = self._merged.get(concept, concept)
            if not found:
                parents = self._listed_ending(label) if label == names[0] else ()
                self.entries.append(Entry(local, label, parents=parents))
        return self.names[keys[0]]

    def _listed_ending(self, name: str) -> tuple[str, ...]:
        """Cardiac amyloidosis is an amyloidosis."""
        words = name.split()
        endings = (name_key(" ".join(words[start:])) for start in range(1, len(words)))
        return next((self._listed[ending][:1] for ending in endings if ending in self._listed), ())
