import csv
from pathlib import Path

import openpyxl
import polars
import pytest
from support.studies import HOSTILE, run_private, run_rare

import hoofbeats


def test_no_cell_becomes_a_formula(cli):
    run_private(reply="=HYPERLINK(1)")
    for name in ("items.csv", "items.xlsx", "items.parquet"):
        cli("export", "--out", name, "--include-cases")
    with Path("items.csv").open(encoding="utf-8-sig", newline="") as file:
        assert {row["reply"] for row in csv.DictReader(file)} == {"'=HYPERLINK(1)"}
    cells = [
        cell for row in openpyxl.load_workbook("items.xlsx").active for cell in row if cell.value == "=HYPERLINK(1)"
    ]
    assert cells and {cell.data_type for cell in cells} == {"s"}
    assert polars.read_parquet("items.parquet")["reply"].to_list() == ["=HYPERLINK(1)"] * 6


@pytest.mark.parametrize("name", ["jsonl", "csv", "markdown", "latex"])
def test_private_text_is_left_out_unless_asked_for(cli, name):
    run_private()
    written = cli("export", "--format", name).stdout
    assert "one" in written and not any(f"SECRET{part}" in written for part in ("STORY", "REPLY", "GOLD"))


def test_tables_escape_a_models_name(cli):
    run_rare({"a_b|c & 5%": 0.8, "other": 0.4})
    assert r"a\_b\|c \& 5%" in cli("export", "--format", "markdown").stdout
    assert r"a\_b\textbar{}c \& 5\%" in cli("export", "--format", "latex").stdout


@pytest.mark.parametrize(("name", "signature"), [("svg", b"<?xml"), ("pdf", b"%PDF"), ("png", b"\x89PNG")])
def test_each_chart_becomes_a_file(cli, name, signature):
    run_rare({r"$\bad$": 0.8, "other": 0.4}, 24)
    cli("export", "--format", name, "--out", "figures", "--by", "sex")
    files = sorted(Path("figures").iterdir())
    assert len(files) == 6 and all(file.read_bytes().startswith(signature) for file in files)


def test_a_notebook_gets_escaped_tables():
    results = hoofbeats.run(
        "sample:open", hoofbeats.Model(lambda messages: "Gout", name=HOSTILE, version="1"), quiet=True
    )
    for html in (results._repr_html_(), hoofbeats.compare()._repr_html_()):
        assert "<table>" in html and "<img" not in html and "&lt;img" in html


def test_the_study_cannot_be_overwritten(cli):
    run_rare({"one": 0.5}, 4)
    for command in ("export", "report"):
        assert cli(command, "--out", "hoofbeats-study/study.sqlite").status == 2
