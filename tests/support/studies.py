"""Studies of invented models whose skill is known."""

import hoofbeats
from hoofbeats.digests import seeded_number
from hoofbeats.records import Usage
from support.cases import GOLDS, gold_of, patient, rare_row, write_rows

HOSTILE = '</script><img src="x" onerror="window.hacked=1"><b>=1+1</b>'


def is_right(name, number, skill):
    return seeded_number(name, number) % 100 < 100 * skill


def diagnostician(name, skill, wrong="Gout", **reply):
    def answer(messages):
        prompt = messages[-1]["content"]
        first = gold_of(prompt) if is_right(name, patient(prompt), skill) else wrong
        return hoofbeats.Reply(f"1. {first}\n2. {GOLDS[0]}\n3. Asthma", usage=Usage(100, 20), **reply)

    return hoofbeats.Model(answer, name=name, version=f"{skill} {wrong}", label=name)


def run_rare(skills, count=120, **options):
    data = write_rows("rare.jsonl", map(rare_row, range(count)))
    models = [diagnostician(name, skill) for name, skill in skills.items()]
    return hoofbeats.run("rarearena:rds", models, data=data, quiet=True, **options)


def run_private(text="Patient 0 is SECRETSTORY.", reply="SECRETREPLY disease"):
    rows = [{"id": f"SECRETID{at}", "case": f"{text} {at}", "diagnosis": "SECRETGOLD disease"} for at in range(3)]
    models = [hoofbeats.Model(lambda messages: reply, name=name, version="1", label=name) for name in ("one", "two")]
    return hoofbeats.run("cases:open", models, data=write_rows("SECRETFILE.jsonl", rows), quiet=True)
