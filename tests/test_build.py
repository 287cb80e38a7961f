import csv
import json
import tarfile
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
from support.cases import GOLDS, cup_file, read_rows, write_rows
from support.servers import Response, error

from hoofbeats.building import pmc
from hoofbeats.building.drafts import Draft
from hoofbeats.building.naming import named_diagnosis
from hoofbeats.grading.diagnosis import DiagnosisGrader
from hoofbeats.vocabulary import load_vocabulary

HISTORY = (
    "A 34-year-old man came with burning pain in his hands and feet, which had begun in childhood and was worse in "
    "hot weather. He had never sweated much. His mother's brother had died of kidney failure at forty. He took no "
    "medicines, and did not smoke or drink. There were clusters of small dark red papules round the navel"
)
OTHER = (
    "A 52-year-old woman came with a year of weight loss, loose stools and pains that moved from joint to joint. She "
    "had lately become forgetful and unsteady on her feet. She had not travelled, and nobody at home was ill. She was "
    "thin, her skin had darkened, and small lymph nodes could be felt in the neck and in both groins."
)


def article(number=1, title="Fabry disease mimicking vasculitis: a case report", body=None, licence="by", prologue=""):
    body = body or (
        f'<sec><title>2. Case presentation</title><p>{HISTORY} (<xref ref-type="fig">Figures 1</xref> and 2) '
        '[<xref ref-type="bibr">3</xref>]. The urine held protein. A kidney biopsy showed zebra bodies. '
        "AFD was diagnosed. He was started on agalsidase.</p></sec>"
    )
    return f"""{prologue}<article article-type="research-article" xmlns:xlink="http://www.w3.org/1999/xlink"><front>
    <article-meta><article-id pub-id-type="pmc">{number}</article-id><title-group><article-title>{title}</article-title>
    </title-group><pub-date><day>3</day><month>4</month><year>2025</year></pub-date>
    <permissions><license xlink:href="https://creativecommons.org/licenses/{licence}/4.0/"/></permissions>
    <abstract><p>Anderson-Fabry disease (AFD) is easily missed.</p></abstract></article-meta></front>
    <body>{body}<sec><title>Discussion</title><p>Much is known.</p></sec></body><floats-group>
    <fig><label>Figure 1</label><caption><p>Papules at the navel.</p></caption></fig>
    <fig><label>Figure 2</label><caption><p>The typical rash of Fabry's disease.</p></caption></fig>
    </floats-group></article>"""


def saved(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text)
    return name


@pytest.fixture
def build(cli):
    def built(*arguments, status=0):
        ran = cli("build", *arguments, "--out", "set", "--encoder", "lexical")
        assert ran.status == status, ran.stderr
        return (read_rows("set/cases.jsonl"), read_rows("set/excluded.jsonl")) if status != 2 else ran.stderr

    return built


def test_an_article_becomes_a_case_that_runs_and_loads(cli, build, serve, tmp_path):
    (case,), _ = build(saved("a.xml", article()))
    assert (case["id"], case["date"], case["licence"], case["mondo"]) == (
        "PMC1-1",
        "2025-04-03",
        "CC BY 4.0",
        "MONDO:0010526",
    )
    assert "Figure 1: Papules" in case["screening"] and case["test_results"] == "A kidney biopsy showed zebra bodies."
    assert (
        not any(word in case["case"] for word in ("Fabry", "AFD", "agalsidase", "[")) and len(case["distractors"]) == 3
    )
    assert {path.stat().st_mode & 0o077 for path in [Path("set"), *Path("set").iterdir()]} == {0}
    for data in ("set", "set/chat.jsonl", "set/cases.parquet"):
        assert "100.0%" in cli("run", "cases:open", "--data", data, "--model", serve("Fabry disease").spec).stdout
    import datasets

    assert datasets.load_dataset("./set", cache_dir=str(tmp_path / "cache"))["test"]["id"] == ["PMC1-1"]


def test_each_patient_is_a_case_and_near_duplicates_go(build):
    sections = "".join(
        f"<sec><title>Case {at}</title><p>{text}. Fabry disease was found.</p></sec>"
        for at, text in enumerate((HISTORY, OTHER, HISTORY + " too"), 1)
    )
    cases, (repeat,) = build(saved("a.xml", article(body=sections)))
    assert [case["id"] for case in cases] == ["PMC1-1", "PMC1-2"] and "near-duplicate of PMC1-1" in repeat["reason"]
    assert build("a.xml", "--filter")[0] == []


def test_bad_articles_are_excluded_and_reach_nothing_outside(build, serve):
    outside, secret = serve(""), Path(saved("secret.txt", "TOPSECRET")).resolve()
    entities = f'<!DOCTYPE article SYSTEM "{outside.address}/a.dtd" [<!ENTITY x SYSTEM "{secret.as_uri()}">]>'
    saved("in/entity.xml", article(prologue=entities).replace("burning", "&x; burning &ge;"))
    saved("in/broken.xml", article()[:300])
    saved("in/study.xml", article(title="A trial", body=f"<sec><title>Methods</title><p>{OTHER}</p></sec>"))
    with tarfile.open("in/more.tar.gz", "w:gz") as archive:
        archive.add("in/entity.xml", "../escape.xml")
    (case,), excluded = build("in")
    assert "TOPSECRET" not in case["case"] and "≥" in case["case"] and outside.gets == []
    assert [row["source"] for row in excluded] == ["broken.xml", "more.tar.gz/../escape.xml", "study.xml"]
    assert json.loads(Path("set/build.json").read_text())["flow"]["read"] == 4


@pytest.mark.parametrize(
    ("title", "diagnosis"),
    [
        ("A rare case of Whipple disease presenting as uveitis", "Whipple disease"),
        ("Chest pain as the first manifestation of Takayasu arteritis in a child", "Takayasu arteritis"),
        ("Sarcoidosis Masquerading as Lymphoma: Two Cases", "Sarcoidosis"),
        ("Not always gout: a swollen toe", None),
        ("Laparoscopic repair of a hernia in a man with Marfan syndrome", None),
        ("Gout and psoriasis in one patient", None),
    ],
)
def test_a_title_gives_its_diagnosis_or_none(title, diagnosis):
    assert named_diagnosis(Draft(id="", source="", text=title, title=title), load_vocabulary()) == diagnosis


def test_dated_notes_are_joined_up_to_the_decision_and_redacted(build):
    first = f"Seen by Dr. Okafor on 31/01/2024. Quillfeather (tel. 212-555-0147, q@example.org) says: {OTHER}"
    notes = [("02/02/2024 09:00", "The stool is pale."), ("31/01/2024", first), ("02/02/2024 15:00", "LATER note.")]
    with Path("notes.csv").open("w", newline="") as file:
        header = ["MRN", "Name", "Note date", "Note", "Decision time", "Diagnosis", "Site"]
        rows = [["778812", "Ada Quillfeather", *note, "02/02/2024 12:00", "Whipple disease", "North"] for note in notes]
        csv.writer(file, delimiter=";").writerows([header, *rows])
    (case,), _ = build("notes.csv")
    assert case["case"].startswith("Day 1: Seen by Dr. [name] on [date].") and case["case"].endswith(
        "Day 3: The stool is pale."
    )
    assert (case["Site"], case["date"], case["patient_id"]) == ("North", "2024-02", case["id"])
    everything = b"".join(path.read_bytes() for path in Path("set").iterdir())
    assert not any(secret in everything for secret in (b"778812", b"Quillfeather", b"0147", b"example.org", b"LATER"))


def test_pmc_patients_rows_are_read(build):
    row = {
        "patient_uid": "9-1",
        "PMID": "5",
        "title": "Whipple disease: a case",
        "age": [[52.0, "year"]],
        "gender": "F",
    }
    (case,), _ = build(write_rows("patients.json", [[row | {"patient": f"{OTHER} Whipple disease was confirmed."}]]))
    assert (case["case"], case["sex"], case["age_group"], case["source"]) == (OTHER, "female", "adult", "PMC9")


def test_a_model_reads_cuts_and_rephrases_resumably_and_rules_still_check_it(build, serve):
    def helper(seen):
        if "Rewrite" in seen.prompt:
            return error(400, "no") if not helper.is_up else json.dumps({"case": f"{OTHER} This is Fabry disease."})
        rules = ["one_patient", "human", "diagnosed_in_life", "about_diagnosis", "one_diagnosis", "primary_disease"]
        return json.dumps(
            {
                "diagnosis": "Fabry disease",
                "first_confirming_test": 7,
                "first_diagnosis": None,
                **dict.fromkeys(rules, True),
            }
        )

    server, helper.is_up = serve(helper), False
    command = [saved("a.xml", article(title="An odd case")), "--model", server.spec, "--preset", "rarearena"]
    assert build(*command, status=3)[0] == []
    helper.is_up = True
    (case,), _ = build(*command)
    assert (case["case"], case["test_results"], len(server.posts)) == (OTHER, "A kidney biopsy showed zebra bodies.", 4)


def test_a_pmc_query_pages_and_keeps_open_licences(build, serve, monkeypatch):
    def europe(seen):
        if "search" not in seen.path:
            return Response(article(licence="by" if "PMC1" in seen.path else "by-nc-nd").encode())
        cursor = parse_qs(urlsplit(seen.path).query)["cursorMark"][0]
        hits = {"*": [{"pmcid": "PMC1"}], "second": [{"pmcid": "PMC2"}], "end": []}[cursor]
        return {"resultList": {"result": hits}, "nextCursorMark": "second" if cursor == "*" else "end"}

    server = serve("", europe)
    monkeypatch.setenv("EUROPE_PMC_URL", server.address)
    monkeypatch.setattr(pmc, "SECONDS_BETWEEN_CALLS", 0)
    cases, (closed,) = build("pmc:Some Journal", "--since", "2024", "--until", "2024-02")
    assert len(cases) == 1 and "licence" in closed["reason"]
    query = parse_qs(urlsplit(server.gets[0].path).query)["query"][0]
    assert query.startswith('JOURNAL:"Some Journal" AND FIRST_PDATE:[2024-01-01 TO 2024-02-29] AND OPEN_ACCESS:y')


def test_redrawn_distractors_are_other_diseases_and_the_papers_are_icd_descriptions(build):
    cases, _ = build("cupcase", "--data", cup_file(6))
    grader = DiagnosisGrader()
    for case, gold in zip(cases, GOLDS, strict=True):
        assert grader.grade(gold, case["diagnosis"]).relation == "same" and len(set(case["distractors"])) == 3
        assert {grader.grade(gold, name).relation for name in case["distractors"]} == {"different"}
    papers = build("cupcase", "--data", "cup.jsonl", "--preset", "cupcase")[0]
    assert papers[5]["diagnosis"] == "Sarcoidosis." and all("arcoid" in name for name in papers[5]["distractors"])


def test_a_folder_of_other_files_is_never_written_over(build):
    saved("set/mine.txt", "")
    assert "no built set" in build(saved("a.xml", article()), status=2)


def test_real_articles(build, real_data):
    cases, excluded = build(real_data / "articles")
    assert len({case["source"] for case in cases}) >= 20 and not any("other/" in case["source"] for case in cases)
    assert sum(row["stage"] == "case text found" for row in excluded) <= 3 + 2


def test_a_name_model_finds_a_name_that_no_pattern_does():
    from hoofbeats.building.redaction import Redactor

    text = "Yesterday Maria Lindqvist fainted. Her brother has Kawasaki disease."
    assert Redactor(None).redact(text) == text
    assert Redactor("dslim/bert-base-NER").redact(text) == text.replace("Maria Lindqvist", "[name]")
