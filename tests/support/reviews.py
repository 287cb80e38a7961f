"""A review server in a process of its own, and a study that has all four kinds of item."""

import json
import subprocess
import sys
from contextlib import contextmanager
from urllib.request import Request, urlopen

import hoofbeats
from support.cases import GOLDS, cup_row, write_rows
from support.npcbench import png, write_release


@contextmanager
def reviewing(*options):
    """Yields the process and everyone's link."""
    command = [sys.executable, "-m", "hoofbeats", "review", "--port", "0", *map(str, options)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            links = {}
            while "adjudicator" not in links:
                name, _, link = process.stdout.readline().strip().partition(": ")
                assert link, process.stderr.read()
                links[name] = link
            yield process, links
        finally:
            process.kill()


def call(url, body=None, **headers):
    request = Request(
        url, None if body is None else json.dumps(body).encode(), {"Content-Type": "application/json", **headers}
    )
    with urlopen(request, timeout=30) as response:
        return json.load(response)


def study_of_every_kind():
    """One subject of each kind. The offline grader calls the diagnosis different."""
    with open("scan.png", "wb") as file:  # noqa: PTH123
        file.write(png(1, 96))
    story = cup_row(0)["clean_case_presentation"]
    own = write_rows("own.jsonl", [{"case": story, "diagnosis": GOLDS[0], "image": "scan.png"}])
    replies = {
        "hiddenone": hoofbeats.Reply("Diagnosis: Gout\nSays hiddenone.", reasoning="The toe."),
        "hiddentwo": "Gout",
    }
    models = [
        hoofbeats.Model(lambda messages, reply=reply: reply, name=name, version="1", label=name)
        for name, reply in replies.items()
    ]
    hoofbeats.run("cases:open", models, data=own, quiet=True)
    judge = hoofbeats.Model(lambda messages: '{"criteria_met": false}', name="judge", version="1")
    hoofbeats.run("npcbench:consult", models[1], data=write_release("release"), judge=judge, limit=1, quiet=True)
    hoofbeats.build(
        write_rows("raw.jsonl", [{"case": story, "diagnosis": GOLDS[0]}]), "built", encoder="lexical", quiet=True
    )
