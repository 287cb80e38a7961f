import json
import os
from dataclasses import dataclass
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings
from support.servers import Server

from hoofbeats.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("seeded")

_PROVIDER_VARIABLES = ("OPENAI_", "ANTHROPIC_", "AZURE_OPENAI_", "GEMINI_", "GOOGLE_API_", "OPENROUTER_", "OLLAMA_")
_REAL_DATA = Path(os.environ.get("HOOFBEATS_TEST_DATA", Path(__file__).parents[2] / "shared" / "data")).resolve()


@pytest.fixture(scope="session")
def real_data():
    """The folder of real benchmark rows, which the repository may not hold."""
    if not _REAL_DATA.is_dir():
        pytest.skip("no real rows here: set HOOFBEATS_TEST_DATA to their folder")
    return _REAL_DATA


@pytest.fixture(scope="session", autouse=True)
def _away_from_the_user(tmp_path_factory):
    """No test sees the user's keys or downloads."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOOFBEATS_HOME", str(tmp_path_factory.mktemp("home")))
        for name in [name for name in os.environ if name.startswith(_PROVIDER_VARIABLES)]:
            patch.delenv(name)
        yield


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    """So each test has a default study of its own."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def serve():
    """`serve(script)` starts a scripted server, which stops with the test."""
    servers = []

    def start(script, on_get=None):
        servers.append(Server(script, on_get))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()


@dataclass
class Ran:
    status: int
    stdout: str
    stderr: str

    @property
    def json(self):
        return json.loads(self.stdout)

    @property
    def lines(self):
        return [json.loads(line) for line in self.stdout.split("\n") if line]


@pytest.fixture
def cli():
    """`cli("run", ...)` runs a command in this process. A traceback fails the test."""

    def run(*arguments):
        result = CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False)
        return Ran(result.exit_code, result.stdout, result.stderr)

    return run
