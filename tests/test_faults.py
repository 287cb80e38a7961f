"""Whatever goes wrong, a run ends in a named way, and after resuming has the scores of an undisturbed one."""

import json
import random
import resource
import signal
import sqlite3
import subprocess
import sys
import threading
import time
from collections import Counter
from contextlib import closing

import pytest
from support.cases import cup_file, patient, two_in_three, value
from support.servers import RESET, Response, completion, error

from hoofbeats.engine import sender
from hoofbeats.models.hosted import transport


@pytest.fixture(autouse=True)
def _short_waits(monkeypatch):
    monkeypatch.setattr(sender, "FIRST_WAIT", 0.002)


def arguments(spec, count=12):
    return ["run", "cupcase:choice", "--data", cup_file(count), "--model", spec, "--json"]


def start(command, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, "-m", "hoofbeats", *command], **pipes, **options)


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.001)


def saved_patients():
    with closing(sqlite3.connect("hoofbeats-study/study.sqlite")) as database:
        rows = database.execute("SELECT requests.body FROM replies JOIN requests ON digest = request")
        return [patient(body) for (body,) in rows]


@pytest.mark.parametrize(
    ("response", "remedy"),
    [
        (error(401, "Incorrect API key"), "--api-key-env"),
        (error(404, "no such model", code="model_not_found"), "model's name"),
        (error(429, "out of credit", type="insufficient_quota"), "Add credit"),
        (error(429, "retry in 5s", details=[{"quotaId": "GenerateRequestsPerDayPerProject"}]), "Add credit"),
        (error(402), "Add credit"),
        (error(400, "Unsupported value: 'temperature'", code="unsupported_value"), "temperature=default"),
        (Response({}, 307, {"Location": "http://127.0.0.1:1/"}), "redirects"),
    ],
)
def test_a_lasting_fault_stops_at_once_with_its_remedy(cli, serve, response, remedy):
    server = serve(response)
    ran = cli(*arguments(server.spec))
    assert (ran.status, len(server.posts)) == (1, 1) and remedy in ran.stderr


def test_one_case_never_stops_the_run(cli, serve):
    odd = {
        0: error(400, "filtered", code="content_filter"),
        1: error(400, "too long", code="context_length_exceeded"),
        2: completion(None, "content_filter"),
        3: completion(None, refusal="No."),
        4: error(500),
        5: completion("\ud83d"),
    }
    server = serve(lambda seen: odd.get(patient(seen.prompt), "A"))
    ran = cli(*arguments(server.spec))
    counts = {"answered": 6, "unparsed": 1, "too_long": 1, "refused": 1, "filtered": 2, "failed": 1}
    assert (ran.status, ran.json["results"][0]["outcomes"], len(server.posts)) == (3, counts, 17)
    del odd[4]
    assert (cli(*arguments(server.spec)).status, len(server.posts)) == (0, 18)


def test_a_rate_limit_lowers_the_concurrency_and_loses_nothing(cli, serve):
    places = threading.Semaphore(3)

    def limited(seen):
        if not places.acquire(blocking=False):
            return error(429, "slow down", {"retry-after-ms": "20"})
        time.sleep(0.01)
        places.release()
        return "A"

    server = serve(limited)
    ran = cli(*arguments(server.spec + ",concurrency=32", 120))
    assert ran.status == 0 and "at a time" in ran.stderr and len(server.posts) < 240


def test_a_mixture_of_faults_ends_with_the_undisturbed_score(cli, serve, monkeypatch):
    monkeypatch.setattr(transport.HostedModel._request, "__defaults__", (2**20,))
    faults = [
        error(429, headers={"retry-after": "0.01"}),
        error(500),
        error(503),
        RESET,
        Response(completion("A"), cut_off=True),
        Response(b"<html>"),
        {"error": {"code": 502, "message": "inside a 200"}},
        {"choices": []},
        completion("A" * 2**21),
        "hang",
    ]
    tries = Counter()

    def faulty(seen):
        tries[seen.prompt] += 1
        dice = random.Random(f"{seen.prompt} {tries[seen.prompt]}")
        fault = dice.choice(faults) if dice.random() < 0.5 else None
        if fault == "hang":
            time.sleep(1.5)
        return fault or two_in_three(seen)

    command = arguments(serve(faulty).spec + ",timeout=1", 90)
    ran = next(ran for ran in (cli(*command) for _ in range(8)) if ran.status == 0)
    assert ran.json["results"][0]["outcomes"] == {"answered": 60, "abstained": 30}
    assert value(ran.json["results"][0]) == 2 / 3


def test_fifty_kills_lose_no_saved_reply_and_repeat_only_calls_in_flight(cli, serve):
    def slow(seen):
        time.sleep(0.004)
        return two_in_three(seen)

    server, dice = serve(slow), random.Random(0)
    command = arguments(server.spec + ",concurrency=4", 900)
    saved, startup = set(), 0.0
    for kill in range(50):
        before, began = len(server.posts), time.monotonic()
        with start(command) as process:
            if kill % 2:
                time.sleep(startup * dice.uniform(0.6, 1))
            else:
                goal = before + dice.randint(1, 12)
                wait_for(lambda goal=goal: len(server.posts) >= goal or process.poll() == 0)
                startup = time.monotonic() - began
            process.kill()
        now = saved_patients()
        assert saved <= set(now) and len(now) == len(set(now))
        assert not saved & {patient(seen.prompt) for seen in server.posts[before:]}
        saved = set(now)
    assert value(cli(*command).json["results"][0]) == 2 / 3
    assert len(server.posts) <= 900 + 50 * 4


def test_ctrl_c_saves_the_calls_in_flight(serve):
    server = serve(lambda seen: time.sleep(0.3) or "A")
    with start(arguments(server.spec + ",concurrency=4", 200)) as process:
        wait_for(lambda: len(server.posts) > 2)
        process.send_signal(signal.SIGINT)
        _, said = process.communicate()
    assert process.returncode == 130 and "Traceback" not in said and "same command" in said
    assert len(saved_patients()) == len(server.posts) < 20


def test_a_full_disk_is_a_plain_error_and_the_run_resumes(cli, serve):
    server = serve(two_in_three)
    command = arguments(server.spec, 300)
    with start(command, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2**20, 2**20))) as process:
        _, said = process.communicate()
    assert process.returncode == 1 and "disk" in said and "Traceback" not in said
    kept = len(saved_patients())
    server.posts.clear()
    assert value(cli(*command).json["results"][0]) == 2 / 3 and 0 < kept == 300 - len(server.posts)


def test_two_runs_on_one_study_pay_once(serve):
    server = serve(lambda seen: time.sleep(0.02) or two_in_three(seen))
    command = arguments(server.spec, 300)
    outputs = [process.communicate()[0] for process in [start(command), start(command)]]
    assert [value(json.loads(output)["results"][0]) for output in outputs] == [2 / 3] * 2
    assert len(server.posts) == 300


def test_a_finished_run_needs_no_server(cli, serve):
    server = serve(two_in_three)
    first = cli(*arguments(server.spec))
    server.stop()
    assert cli(*arguments(server.spec)).json == first.json


def test_a_dead_replicas_work_moves_to_the_others(cli, serve):
    def dying(seen):
        return RESET if len(weak.posts) > 5 else two_in_three(seen)

    weak, strong = serve(dying), serve(two_in_three)
    spec = f"{weak.spec},replicas={strong.address}/v1,group=ours,retries=0,label=m"
    assert value(cli(*arguments(spec, 150)).json["results"][0]) == 2 / 3
    assert len(weak.posts) > 5 and len(strong.posts) >= 145
    moved = serve("")
    assert (cli(*arguments(f"{moved.spec},group=ours,label=m", 150)).status, moved.posts) == (0, [])
