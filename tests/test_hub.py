"""Loading by name, through the real Hub client, from a loopback server in the Hub's place."""

import hashlib
import io
import json
import os
import subprocess
import sys
from urllib.parse import unquote, urlsplit

import polars
import pytest
from support.cases import cup_row, rare_row, write_rows
from support.npcbench import write_release
from support.servers import Response, error

from hoofbeats.benchmarks import cupcase
from hoofbeats.benchmarks.rarearena.files import COMMIT


@pytest.fixture
def from_hub(serve, tmp_path):
    def run(files, commit, *arguments):
        def answer(seen):
            path = unquote(urlsplit(seen.path).path)
            if "/tree/" in path:
                return Response(
                    [{"type": "file", "path": name, "size": len(body), "oid": "0" * 40} for name, body in files.items()]
                )
            if path.startswith("/api/"):
                return {"id": "a/b", "sha": commit, "siblings": [{"rfilename": name} for name in files]}
            body = files.get(path.partition(f"/resolve/{commit}/")[2])
            headers = {"X-Repo-Commit": commit, "ETag": hashlib.sha256(body or b"").hexdigest()}
            return error(404) if body is None else Response(body, headers=headers)

        hub = serve("", answer)
        places = {"HF_ENDPOINT": hub.address, "HF_HOME": str(tmp_path / "hf"), "HOOFBEATS_HOME": str(tmp_path / "home")}
        command = [sys.executable, "-m", "hoofbeats", "run", *arguments, "--model", "baseline:majority", "--json"]
        ran = subprocess.run(command, env=os.environ | places, capture_output=True, text=True, check=False)
        assert ran.returncode == 0, ran.stderr
        return json.loads(ran.stdout)["results"][0], ran.stderr, " ".join(seen.path for seen in hub.gets)

    return run


def parquet(rows):
    polars.DataFrame(rows).write_parquet(file := io.BytesIO())
    return file.getvalue()


def test_cupcase_loads_at_its_pinned_revision(from_hub):
    files = {"data/test-00000-of-00001.parquet": parquet([*map(cup_row, range(5))])}
    result, _, asked = from_hub(files, cupcase.REVISION, "cupcase:choice")
    assert (result["n"], result["provenance"]["data"]["revision"]) == (5, cupcase.REVISION)
    assert "/main" not in asked


def test_rarearena_shows_its_licence_and_regains_the_facts_that_the_hub_rows_lack(from_hub, tmp_path):
    rows = [*map(rare_row, range(4))]
    fetched = tmp_path / "home" / "rarearena" / COMMIT[:7]
    write_rows(fetched / "RDS_benchmark.jsonl", rows)
    write_rows(fetched / "orphanet_hypernym.json", [[]])
    chats = [
        {
            "messages": [{"role": "user", "content": "A story."}, {"role": "assistant", "content": "It is **Gout**."}],
            "metadata": {"case_id": row["_id"], "disease_id": "1"},
        }
        for row in rows
    ]
    files = {"data/test-00000-of-00001.parquet": parquet(chats)}
    result, said, _ = from_hub(files, "a" * 40, "rarearena:rds", "--where", "sex=female")
    assert result["n"] == 2 and "CC BY-NC-SA" in said


def test_npcbench_fetches_only_what_the_task_needs(from_hub, tmp_path):
    root = write_release(tmp_path / "release", packed=True)
    files = {path.relative_to(root).as_posix(): path.read_bytes() for path in root.rglob("*") if path.is_file()}
    result, _, asked = from_hub(files, "b" * 40, "npcbench:l1")
    assert result["provenance"]["data"]["revision"] == "b" * 40 and ".tar" not in asked
    result, _, asked = from_hub(files, "b" * 40, "npcbench:carepath")
    assert result["complete"] and "carepath.tar" in asked and "images_and_inputs" not in asked
