"""Takes clinicians' verdicts on built cases back to the sets that the cases came from."""

from collections.abc import Iterator
from pathlib import Path

from hoofbeats.building.outputs import MANIFEST, read_built, write_built
from hoofbeats.reviewing.candidates import case_subject_id
from hoofbeats.reviewing.forms import CASE_CHECKS
from hoofbeats.study.labels import LabelBook
from hoofbeats.study.subjects import Kind


def feed_back(book: LabelBook) -> Iterator[str]:
    """A case that fails a check, uncontested or on adjudication, is withdrawn. It returns if that verdict is undone."""
    opinions = book.opinions()
    drawn = {subject.id: subject.origin for subject in book.sample.drawn() if subject.kind is Kind.CASE}
    for folder in sorted(map(Path, set(drawn.values()))):
        if not (folder / MANIFEST).is_file():
            yield f"The built set {folder} is gone, so the verdicts on its cases were not applied."
            continue
        built = read_built(folder)
        verdicts = dict(built.manifest.verdicts)
        for case in built.cases:
            if (name := case_subject_id(case)) in drawn:
                answers = {check: opinions[name].answer(check) for check in CASE_CHECKS} if name in opinions else {}
                verdicts.pop(case.id, None)
                if any(answers.values()):
                    verdicts[case.id] = [check for check, answer in answers.items() if answer == "no"]
        if verdicts != built.manifest.verdicts:
            built.manifest.verdicts = verdicts
            write_built(folder, built)
            yield f"{folder}: {len(verdicts):,} cases checked, {sum(map(bool, verdicts.values())):,} withdrawn."
