"""The docs' examples run, and the package works once installed."""

import os
import re
import shlex
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import click
import pytest

from hoofbeats.cli import main

ROOT = Path(__file__).parents[1]
PAGES = {path.name: path.read_text() for path in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]}


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", PAGES[page], re.S)


def test_every_command_is_documented_and_every_example_parses():
    lines = [
        line
        for text in PAGES.values()
        for line in re.findall(r"^ *hoofbeats (?!tests|is)([a-z]+(?: .*)?)$", text, re.M)
    ]
    examples = [shlex.split(line, comments=True) for line in lines if "[" not in line]
    context = click.Context(main)
    for name, *arguments in examples:
        main.get_command(context, name).make_context(name, arguments)
    assert {line.split()[0] for line in lines} >= set(main.list_commands(context))


def test_every_link_between_pages_leads_somewhere():
    for name, text in PAGES.items():
        for target in re.findall(r"\]\(([\w/.-]+)(?:#[\w-]+)?\)", text):
            assert (ROOT / ("" if name == "README.md" else "docs") / target).exists(), (name, target)


@pytest.mark.parametrize("page", ["README.md", "models.md"])
def test_the_python_examples_run(page):
    for code in blocks(page, "python"):
        exec(code, {})
    assert Path("hoofbeats-study/study.sqlite").is_file()


def test_the_example_pathway_and_study_file_are_valid(cli):
    Path("pathways.yaml").write_text(blocks("pathways.md", "yaml")[0])
    assert cli("run", "cases", "--data", "pathways.yaml", "--model", "baseline:majority").status == 0
    Path("study.toml").write_text(blocks("large-studies.md", "toml")[0])
    estimates = cli("run", "study.toml", "--dry-run", "--json").json["estimates"]
    assert [one["calls"] for one in estimates if one["task"].startswith("sample")] == [20, 20, 60] * 2


def test_another_package_adds_a_benchmark_and_a_model():
    Path("my_plugin.py").write_text(blocks("architecture.md", "python")[0])
    groups = tomllib.loads(blocks("architecture.md", "toml")[0])["project"]["entry-points"]
    (info := Path("my_plugin-1.dist-info")).mkdir()
    (info / "METADATA").write_text("Name: my-plugin\nVersion: 1\n")
    declared = (
        f"[{group}]\n{name} = {target}\n" for group, entries in groups.items() for name, target in entries.items()
    )
    (info / "entry_points.txt").write_text("".join(declared))
    command = [sys.executable, "-m", "hoofbeats", "run", "riddles", "--model", "always:Podagra"]
    assert re.search(r"always:Podagra +1 +100.0%", subprocess.check_output(command, text=True))


def test_the_wheel_runs_outside_the_checkout_without_pytorch(serve, tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall("installed")
    script = f"""
import sys
sys.modules.update(torch=None, transformers=None)
import hoofbeats
assert "installed" in hoofbeats.__file__
assert hoofbeats.run("sample", "{serve("A").spec}").complete
print(hoofbeats.report().name)
"""
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "installed")}
    assert (
        subprocess.check_output([sys.executable, "-c", script], env=environment, text=True) == "hoofbeats-report.html\n"
    )
    assert Path("installed/hoofbeats/reviewing/app/review.js").is_file()


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "hoofbeats", "--help"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert not re.search(r"\| +(numpy|aiohttp|rich|polars|torch|msgspec)$", imported, re.M)
