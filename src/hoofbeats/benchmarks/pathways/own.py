"""The task for a file of pathways."""

from collections.abc import Sequence
from pathlib import Path

from hoofbeats.benchmarks.base import Source
from hoofbeats.benchmarks.pathways import controls
from hoofbeats.benchmarks.pathways.album import Album, Located
from hoofbeats.benchmarks.pathways.form import Picture, Role, Step
from hoofbeats.benchmarks.pathways.reading import read_pathways
from hoofbeats.benchmarks.pathways.steps import with_its_control
from hoofbeats.benchmarks.pathways.whole import PathwayTask
from hoofbeats.benchmarks.pathways.wording import Wording
from hoofbeats.benchmarks.setup import Setup
from hoofbeats.inputs.images import find_image
from hoofbeats.inputs.tables import file_hash
from hoofbeats.inputs.volumes import slice_files


class OwnPathways(PathwayTask):
    def __init__(self, benchmark: str, path: Path, setup: Setup, *, private: bool) -> None:
        wording = Wording("pathway", setup.prompt, ("case", "question"))
        pathways = read_pathways(path, wording)
        steps = [step for pathway in pathways for step in pathway.steps]
        self.prompt = wording.record()
        self.controls = _offered(steps)
        self._folder = path.parent
        if any(step.pictures for step in steps):
            self.album = Album(self._locate)
        source = Source(benchmark, {"file": path.name, "sha256": file_hash(path)}, private)
        super().__init__("pathway", source, pathways, setup)

    def _locate(self, picture: Picture) -> list[Located]:
        files = [find_image(self._folder, picture)] if isinstance(picture, str) else slice_files(self._folder, picture)
        return [Located(file) for file in files]


def pathway_tasks(benchmark: str, path: Path, setup: Setup, *, private: bool) -> Sequence[OwnPathways]:
    """The task for a file of pathways, with its control beside it. Any other file raises `Unavailable`."""
    return with_its_control(lambda setup: OwnPathways(benchmark, path, setup, private=private), setup)


def _offered(steps: Sequence[Step]) -> tuple[str, ...]:
    """The controls that would change something."""
    applies = {
        (controls.NO_IMAGES, controls.OTHER_IMAGES): any(step.pictures for step in steps),
        (controls.GROUNDED,): any(step.rests_on for step in steps),
        (controls.SNAPSHOT, controls.SHUFFLED): any(controls.has(Role.HISTORY, step) for step in steps),
        (controls.GOLD_DIAGNOSIS,): any(step.refers_to for step in steps),
        (controls.NO_OPTIONS,): any(map(controls.can_lose_options, steps)),
        (controls.OWN_HISTORY, controls.WITHHOLD, controls.STATE): True,
    }
    return tuple(name for names, is_useful in applies.items() if is_useful for name in names)
