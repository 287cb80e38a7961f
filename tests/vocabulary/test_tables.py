import pytest

from hoofbeats.errors import InputError
from hoofbeats.vocabulary.index import Index, build_index
from hoofbeats.vocabulary.loading import TABLES, shipped_index
from hoofbeats.vocabulary.records import Entry, Release
from hoofbeats.vocabulary.storage import read_table, write_table
from hoofbeats.vocabulary.vocabulary import Vocabulary


def merged(*entries):
    return Vocabulary(build_index([Release("invented", "1", list(entries))], "invented"))


def test_the_shipped_index_is_up_to_date():
    is_current = read_table(TABLES / "index.table", Index) == shipped_index()
    assert is_current, "run scripts/build_vocabulary.py --index-only"


def test_the_tables_are_small_and_credited():
    tables = list(TABLES.glob("*.table"))
    credits = (TABLES / "CREDITS.md").read_text(encoding="utf-8")
    assert sum(table.stat().st_size for table in tables) < 6_000_000
    assert [table.name for table in tables if table.name not in credits] == []


def test_ids_merge_by_mapping_and_by_name():
    vocabulary = merged(
        Entry("MONDO:1", "Zorblatt disease", equivalents=("ORPHA:1",)),
        Entry("ORPHA:1", "Quexian palsy"),
        Entry("ICD10CM:Q99", "Zorblatt's disease"),
    )
    assert vocabulary.link("Quexian palsy").equivalents == ("ORPHA:1", "ICD10CM:Q99")


def test_a_shared_mapping_does_not_merge_two_mondo_terms():
    vocabulary = merged(
        Entry("MONDO:1", "Zorblatt disease", equivalents=("OMIM:1",)),
        Entry("MONDO:2", "Quexian palsy", equivalents=("OMIM:1",)),
    )
    assert [vocabulary.link(name).id for name in ("Zorblatt disease", "Quexian palsy")] == ["MONDO:1", "MONDO:2"]


def test_a_cycle_of_parents_is_broken():
    vocabulary = merged(
        Entry("MONDO:1", "Zorblatt disease", parents=("MONDO:2",)),
        Entry("MONDO:2", "Quexian palsy", parents=("MONDO:1",)),
    )
    assert (vocabulary.ancestor_ids("MONDO:1"), vocabulary.ancestor_ids("MONDO:2")) == ({"MONDO:2"}, set())


def test_breadth_leaves_out_numbered_subtypes():
    vocabulary = merged(
        Entry("MONDO:1", "Zorblatt disease"),
        Entry("MONDO:2", "Zorblatt disease type 2", parents=("MONDO:1",)),
        Entry("MONDO:3", "Ocular Zorblatt disease", parents=("MONDO:1",)),
    )
    assert vocabulary.by_id("MONDO:1").breadth == 1


def test_a_damaged_table_names_the_remedy(tmp_path):
    path = tmp_path / "mondo.release"
    write_table(path, Release("mondo", "1", [Entry("MONDO:1", "Zorblatt disease")]))
    path.write_bytes(path.read_bytes()[:-5])
    with pytest.raises(InputError, match="hoofbeats fetch"):
        read_table(path, Release)
