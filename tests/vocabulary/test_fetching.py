import gzip
import json
from pathlib import Path
from xml.sax.saxutils import escape

import pytest

from hoofbeats.errors import InputError
from hoofbeats.grading.diagnosis import DiagnosisGrader, Relation
from hoofbeats.vocabulary import fetch_vocabulary, fetching, load_vocabulary, loading
from hoofbeats.vocabulary.index import build_index
from hoofbeats.vocabulary.records import Entry, Release
from hoofbeats.vocabulary.storage import write_table

OBO = """format-version: 1.2
data-version: releases/2031-02-03

[Term]
id: MONDO:9000002
name: Quexian palsy
synonym: "wobbling \\"quex\\" sickness" EXACT []
synonym: "blorpitis" RELATED []
xref: Orphanet:900002 {source="MONDO:equivalentTo"}
xref: OMIM:900002 {source="MONDO:relatedTo"}
is_a: MONDO:9000001 {source="x"} ! Zorblatt disease

[Term]
id: MONDO:9000003
name: obsolete quex
is_obsolete: true
replaced_by: MONDO:9000002

[Typedef]
id: part_of
"""
PURL = "http://purl.obolibrary.org/obo/"
OBO_GRAPH = json.dumps(
    {
        "graphs": [
            {
                "meta": {"version": f"{PURL}mondo/releases/2031-02-03/mondo.owl"},
                "nodes": [
                    {
                        "id": f"{PURL}MONDO_9000002",
                        "lbl": "Quexian palsy",
                        "meta": {
                            "synonyms": [
                                {"pred": "hasExactSynonym", "val": 'wobbling "quex" sickness'},
                                {"pred": "hasRelatedSynonym", "val": "blorpitis"},
                            ],
                            "basicPropertyValues": [
                                {"pred": "skos/core#exactMatch", "val": "http://www.orpha.net/ORDO/Orphanet_900002"}
                            ],
                        },
                    },
                    {
                        "id": f"{PURL}MONDO_9000003",
                        "meta": {
                            "deprecated": True,
                            "basicPropertyValues": [{"pred": f"{PURL}IAO_0100001", "val": f"{PURL}MONDO_9000002"}],
                        },
                    },
                ],
                "edges": [{"sub": f"{PURL}MONDO_9000002", "pred": "is_a", "obj": f"{PURL}MONDO_9000001"}],
            }
        ]
    }
)
SSSOM = """# mapping_set_version: releases/2031-02-03
subject_id\tpredicate_id\tobject_id
MONDO:9000001\tskos:exactMatch\tOMIM:900001
MONDO:9000001\tskos:broadMatch\tOrphanet:900009
"""


def disorder(code, name, synonyms=(), extra=""):
    listed = "".join(f"<Synonym>{escape(synonym)}</Synonym>" for synonym in synonyms)
    names = f"<Name>{escape(name)}</Name><SynonymList>{listed}</SynonymList>"
    return f"<Disorder><OrphaCode>{code}</OrphaCode>{names}{extra}</Disorder>"


def reference(mondo, relation):
    return (
        f"<ExternalReferenceList><ExternalReference><Source>MONDO</Source><Reference>{mondo}</Reference>"
        f"<DisorderMappingRelation><Name>{relation} (a mapping)</Name></DisorderMappingRelation>"
        "</ExternalReference></ExternalReferenceList>"
    )


def node(own, *children):
    listed = f"<ClassificationNodeChildList>{''.join(children)}</ClassificationNodeChildList>"
    return f"<ClassificationNode>{own}{listed}</ClassificationNode>"


def orphadata(body):
    return f'<?xml version="1.0" encoding="UTF-8"?><JDBOR date="2031-06-07 01:02:03">{body}</JDBOR>'


NOMENCLATURE = orphadata(
    "<DisorderList>"
    + disorder(900001, "Glimmer fever", ["Maladie de Fröbel"], reference(9000001, "E"))
    + disorder(900004, "NON RARE IN EUROPE: Snarl dystrophy", extra=reference(9000001, "NTBT"))
    + "</DisorderList>"
)


def saved(content, name="download"):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return Path(name)


@pytest.fixture(autouse=True)
def _a_home_of_its_own(tmp_path, monkeypatch):
    monkeypatch.setenv("HOOFBEATS_HOME", str(tmp_path / "home"))
    yield
    loading._load.cache_clear()


@pytest.fixture
def tiny_tables(tmp_path, monkeypatch):
    """In place of the shipped tables, which take seconds to merge with a release."""
    mondo = Release("mondo", "0", [Entry("MONDO:9000001", "Zorblatt disease")])
    write_table(tmp_path / "tables" / "mondo.table", mondo)
    write_table(tmp_path / "tables" / "icd10cm.table", Release("icd10cm", "0", []))
    write_table(tmp_path / "tables" / "index.table", build_index([mondo], "tiny"))
    monkeypatch.setattr(loading, "TABLES", tmp_path / "tables")
    loading._load.cache_clear()


@pytest.mark.usefixtures("tiny_tables")
class TestInventedReleases:
    @pytest.mark.parametrize("content", [OBO, OBO_GRAPH, gzip.compress(OBO.encode())], ids=["obo", "json", "gzip"])
    def test_mondo_brings_exact_synonyms_parents_and_mappings(self, content):
        summary = fetch_vocabulary("mondo", saved(content))
        assert summary.counts == {"concepts": 1, "synonyms": 1, "parents": 1, "cross-references": 2}
        vocabulary = load_vocabulary()
        concept = vocabulary.link("Wobbling quex sickness")
        assert (concept.name, concept.parents) == ("Quexian palsy", ("MONDO:9000001",))
        assert vocabulary.by_id("Orphanet:900002") is vocabulary.by_id("MONDO:9000003") is concept
        assert vocabulary.link("blorpitis") is vocabulary.by_id("OMIM:900002") is None
        assert "mondo-2031-02-03" in vocabulary.version

    def test_a_newer_mondo_takes_back_a_synonym_and_keeps_the_mappings(self):
        fetch_vocabulary("mondo", saved(SSSOM))
        fetch_vocabulary("mondo", saved(OBO))
        fetch_vocabulary("mondo", saved(OBO.replace("EXACT", "BROAD")))
        assert load_vocabulary().link("Wobbling quex sickness") is None
        assert load_vocabulary().by_id("OMIM:900001").name == "Zorblatt disease"
        assert load_vocabulary().by_id("ORPHA:900009") is None

    def test_orphanet_merges_only_on_an_exact_mapping(self):
        assert fetch_vocabulary("orphanet", saved(NOMENCLATURE)).version == "2031-06-07"
        vocabulary = load_vocabulary()
        assert vocabulary.link("maladie de Frobel") is vocabulary.by_id("ORPHA:900001")
        assert vocabulary.by_id("ORPHA:900001").id == "MONDO:9000001"
        assert vocabulary.by_id("ORPHA:900004").name == "Snarl dystrophy"

    def test_the_grader_uses_each_file_and_changes_its_version(self):
        tree = node(disorder(900001, "Glimmer fever"), node(disorder(900004, "Snarl dystrophy")))
        seen = []
        for content in (NOMENCLATURE, orphadata(tree)):
            fetch_vocabulary("orphanet", saved(content))
            grader = DiagnosisGrader()
            seen.append((grader.version, grader.grade("Snarl dystrophy", "Zorblatt disease").relation))
        assert [relation for _, relation in seen] == [Relation.DIFFERENT, Relation.BROADER]
        assert seen[0][0] != seen[1][0]

    def test_with_no_file_the_release_is_downloaded(self, monkeypatch):
        served = {fetching.URLS["mondo"]: OBO}
        monkeypatch.setattr(fetching, "download", lambda url, destination: saved(served[url], destination))
        assert fetch_vocabulary("mondo").version == "2031-02-03"

    def test_a_damaged_index_is_made_again(self):
        fetch_vocabulary("mondo", saved(OBO))
        (index,) = loading.fetched_folder().glob("*.index")
        index.write_bytes(b"junk")
        loading._load.cache_clear()
        assert load_vocabulary().link("Quexian palsy").id == "MONDO:9000002"

    @pytest.mark.parametrize(
        ("name", "content", "message"),
        [
            ("snomed", OBO, "Choose mondo or orphanet"),
            ("mondo", "", "holds no mondo terms"),
            ("mondo", "<html>Not found</html>", "holds no mondo terms"),
            ("orphanet", OBO, "Give an Orphadata XML file"),
            ("mondo", b"\xff\xfe\x00", "Cannot read"),
            ("mondo", gzip.compress(OBO.encode())[:40], "Cannot read"),
            ("mondo", "[Term]\nname: Quexian palsy", "line 1: this term has no id"),
            ("mondo", OBO_GRAPH[:100], "not OBO Graph JSON"),
            ("mondo", SSSOM + "MONDO:1\n", "line 5: a mapping needs"),
            ("orphanet", NOMENCLATURE[:-20], "not well-formed"),
            ("orphanet", '<!DOCTYPE JDBOR [<!ENTITY a "b">]><JDBOR/>', "defines XML entities"),
        ],
        ids=lambda value: repr(value[:20]) if isinstance(value, str) else "bytes",
    )
    def test_a_bad_file_is_refused_and_changes_nothing(self, name, content, message):
        with pytest.raises(InputError, match=message):
            fetch_vocabulary(name, saved(content))
        assert load_vocabulary().version == "tiny"

    def test_a_missing_file_is_named(self):
        with pytest.raises(InputError, match=r"absent\.obo"):
            fetch_vocabulary("mondo", Path("absent.obo"))


def test_real_mappings_and_orphanet_names_find_rarearenas_golds(real_data):
    fetch_vocabulary("mondo", real_data / "ontology" / "sssom" / "mondo_exactmatch_orphanet.sssom.tsv.gz")
    assert load_vocabulary().by_id("ORPHA:558").name == "Marfan syndrome"
    with gzip.open(real_data / "ontology" / "orphanet.jsonl.gz", "rt", encoding="utf-8") as file:
        rows = [json.loads(line) for line in file]
    disorders = "".join(disorder(row["id"].partition(":")[2], row["name"], row["synonyms"]) for row in rows)
    summary = fetch_vocabulary("orphanet", saved(orphadata(f"<DisorderList>{disorders}</DisorderList>")))
    assert summary.counts["concepts"] == len(rows)
    lines = (real_data / "rarearena" / "rds_benchmark_gold.jsonl").read_text(encoding="utf-8").splitlines()
    golds = [json.loads(line) for line in lines]
    vocabulary = load_vocabulary()
    agreeing = [
        g for g in golds if (c := vocabulary.by_id(f"ORPHA:{g['Orpha_id']}")) and c is vocabulary.link(g["Orpha_name"])
    ]
    assert len(agreeing) / len(golds) > 0.9
