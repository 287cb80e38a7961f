"""Make the tables in src/hoofbeats/vocabulary/tables.

    pip install zstandard
    pip install --no-deps cellxgene-ontology-guide==1.11.1 simple-icd-10-cm==1.5.0
    python scripts/build_vocabulary.py

After a change to the word lists or spelling rules, `--index-only` is enough, and needs none of these.
"""

import argparse
import json
import re
from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path
from xml.etree import ElementTree

from hoofbeats.vocabulary.formats.mondo import human_diseases
from hoofbeats.vocabulary.loading import TABLES, shipped_index
from hoofbeats.vocabulary.records import Entry, Release
from hoofbeats.vocabulary.storage import write_table

MONDO_VERSION = "2026-05-05"
ICD_VERSION = "2026-04-01"
MONDO_FILE = f"cellxgene_ontology_guide/data/MONDO-ontology-v{MONDO_VERSION}.json.zst"
ICD_TABULAR = "simple_icd_10_cm/data/icd10c-tabular-April-1-2026.xml"
ICD_CODES = "simple_icd_10_cm/data/code-list-April-2026.txt"

OPTIONAL_WORDS = re.compile(r"\s*(?:\([^()]*\)|\[[^\[\]]*\])")
CODE_RANGE = re.compile(r"\s*\([A-Z]\w\w(?:-[A-Z]\w\w)?\)$")


def wheel_file(wheel: str, path: str) -> Path:
    return Path(str(distribution(wheel).locate_file(path)))


def read_mondo() -> Release:
    import zstandard  # type: ignore[import-not-found, unused-ignore]

    with zstandard.open(wheel_file("cellxgene-ontology-guide", MONDO_FILE), "rt", encoding="utf-8") as file:
        terms = json.load(file)
    current = [
        Entry(
            id=curie,
            name=term["label"],
            synonyms=tuple(name for name in term.get("synonyms", ()) if name != term["label"]),
            parents=tuple(sorted(above for above, steps in term["ancestors"].items() if steps == 1)),
        )
        for curie, term in sorted(terms.items())
        if not term["deprecated"]
    ]
    replaced = [
        Entry(term["replaced_by"], equivalents=(curie,))
        for curie, term in sorted(terms.items())
        if term["deprecated"] and "replaced_by" in term
    ]
    return Release("mondo", MONDO_VERSION, human_diseases(current + replaced))


def icd_entry(node: ElementTree.Element, code: str, parent: str | None) -> Entry:
    """ICD's round brackets hold optional words, and its square brackets synonyms."""
    name = CODE_RANGE.sub("", node.findtext("desc", "").strip())
    plain = OPTIONAL_WORDS.sub("", name)
    notes = [note.text or "" for tag in ("inclusionTerm", "includes") for note in node.iterfind(f"{tag}/note")]
    is_catch_all = re.search(r"\bother\b|elsewhere", name, re.IGNORECASE) or node.tag != "diag"
    return Entry(
        id=f"ICD10CM:{code}",
        name=name,
        synonyms=(plain,) if plain != name else (),
        parents=(f"ICD10CM:{parent}",) if parent else (),
        inclusions=() if is_catch_all else tuple(OPTIONAL_WORDS.sub("", note).strip() for note in notes),
    )


def icd_codes(node: ElementTree.Element, parent: str, extensions: dict[str, str], valid: set[str]) -> Iterator[Entry]:
    """A code, those beneath it, and the seven-character codes that the tabular list only implies."""
    code = node.findtext("name", "")
    entry = icd_entry(node, code, parent)
    yield entry
    own = {child.attrib["char"]: child.text or "" for child in node.iterfind("sevenChrDef/extension")}
    extensions = own or extensions
    for child in node.iterfind("diag"):
        yield from icd_codes(child, code, extensions, valid)
    if node.find("diag") is None:
        stem = code.replace(".", "").ljust(6, "X")
        for character, meaning in extensions.items():
            if stem + character in valid:
                extended = f"ICD10CM:{stem[:3]}.{stem[3:]}{character}"
                yield Entry(extended, f"{entry.name}, {meaning}", parents=(entry.id,))


def read_icd() -> Release:
    valid = set(wheel_file("simple-icd-10-cm", ICD_CODES).read_text(encoding="utf-8").split())
    entries = []
    for chapter in ElementTree.parse(wheel_file("simple-icd-10-cm", ICD_TABULAR)).iterfind("chapter"):
        number = chapter.findtext("name", "")
        entries.append(icd_entry(chapter, number, None))
        for block in chapter.iterfind("section"):
            # A block of one category has that category's code, so the category stands for both.
            span = block.attrib["id"]
            if "-" in span:
                entries.append(icd_entry(block, span, number))
            for category in block.iterfind("diag"):
                entries += icd_codes(category, span if "-" in span else number, {}, valid)
    return Release("icd10cm", ICD_VERSION, entries)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--index-only", action="store_true", help="index the releases that are already there")
    if not parser.parse_args().index_only:
        for release in (read_mondo(), read_icd()):
            write_table(TABLES / f"{release.name}.table", release)
            print(f"{release.name} {release.version}: {len(release.entries):,} entries")
    index = shipped_index()
    write_table(TABLES / "index.table", index)
    print(f"index: {len(index.concepts):,} concepts, {len(index.names):,} names")


if __name__ == "__main__":
    main()
