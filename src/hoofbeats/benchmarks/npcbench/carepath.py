"""L6, CarePath: read a slide and an MRI study, then choose care on the model's own diagnosis."""

from collections.abc import Sequence

from hoofbeats.benchmarks.npcbench.carepath_files import FOLDER, Care, CarePathFiles, Patient, Sample
from hoofbeats.benchmarks.npcbench.keys import BY_RULE, STRUCTURE_F1, CarePathStage, Slide
from hoofbeats.benchmarks.npcbench.release import CAREPATH
from hoofbeats.benchmarks.npcbench.rows import groups_of, needed
from hoofbeats.benchmarks.npcbench.task import NpcTask
from hoofbeats.benchmarks.pathways.album import Album, Located
from hoofbeats.benchmarks.pathways.controls import GOLD_DIAGNOSIS, GROUNDED, NO_OPTIONS, ON_IMAGES, OWN_HISTORY, STATE
from hoofbeats.benchmarks.pathways.form import Part, Pathway, Picture, Role, Step
from hoofbeats.benchmarks.pathways.keys import Key, OneOption
from hoofbeats.benchmarks.pathways.whole import PathwayTask, as_wholes
from hoofbeats.benchmarks.pathways.wording import PLACEHOLDER, filled, joined, parts_of
from hoofbeats.benchmarks.pathways.written import ACCURACY
from hoofbeats.benchmarks.tally import Tally
from hoofbeats.errors import InputError
from hoofbeats.results import Metric

_PATHOLOGY, _STAGE = "pathology", "t_stage"
_FROM_THE_MODEL = {"PATHOLOGY_RESULT", "MRI_T_STAGE", "MRI_INVOLVED_STRUCTURES"}


class CarePath(NpcTask, PathwayTask):
    gates = (_PATHOLOGY, _STAGE)
    controls = (*ON_IMAGES, GROUNDED, GOLD_DIAGNOSIS, OWN_HISTORY, NO_OPTIONS, STATE)

    def load(self) -> list[Pathway]:
        self.release.fetch(f"{FOLDER}/*.json", f"{FOLDER}/*.jsonl")
        self._files = CarePathFiles(lambda relative: self.table(f"{FOLDER}/{relative}", CAREPATH))
        self._folders = (self.release.folder_of(self._files.manifest), "L6")
        self.revision = self._files.version
        self.album = Album(self._locate)
        return [self._pathway(name, patient) for name, patient in self._files.patients.items()]

    def usable(self, cases: Sequence[Pathway]) -> Sequence[Pathway]:
        if self._files.unscored:
            self.set_aside["care items that the authors left unscored"] = self._files.unscored
        return super().usable(cases)

    def side_scores(self, tally: Tally) -> dict[str, Metric]:
        stages = Tally([item for item in tally.items if item.details["kind"] == _STAGE])
        care = [item for item in tally.items if item.details["kind"] not in self.gates]
        hard = [item for item in care if item.id in self._files.hard]
        return {
            "all_care_success": as_wholes(care).mean(ACCURACY),
            **({"hard_care_accuracy": Tally(hard).mean(ACCURACY)} if hard else {}),
            **{name: stages.mean(name) for name in (STRUCTURE_F1, *BY_RULE)},
        }

    def _pathway(self, name: str, patient: Patient) -> Pathway:
        files = self._files
        slide, mri = files.pathology[str(patient.pathology_sample_id)], files.mri[str(patient.mri_sample_id)]
        known = patient.ajcc_v9_gold or {}
        nodes, spread = str(known.get("N") or "N未明"), str(known.get("M") or "M未明")
        gold = {
            "N_STAGE": nodes,
            "M_STAGE": spread,
            "OVERALL_STAGE": str(known.get("overall_stage") or "未明"),
            "TNM_STATUS": "{{MRI_T_STAGE}}" + nodes + spread,
        }
        care = (files.care[str(turn.sample_id)] for turn in patient.care_turns)
        steps = (
            self._reading(slide, Slide(str(slide.answer)), _PATHOLOGY),
            self._reading(mri, CarePathStage(mri.answer.T_stage, mri.answer.structure_invasion), _STAGE),
            *(self._decision(number, sample, gold) for number, sample in enumerate(care, 1)),
        )
        return Pathway(name, steps, groups={"t_stage": (mri.answer.T_stage,), **groups_of(slide, "modality_source")})

    def _reading(self, sample: Sample, key: Key, kind: str) -> Step:
        if self.setup.asking and not sample.images:
            raise InputError(f"{FOLDER}: '{sample.sample_id}' names no images, so it cannot be asked.")
        parts = (Part(Role.QUESTION, self._prompt(sample)),)
        return Step(str(sample.sample_id), key, parts, kind, kind, is_diagnosis=True, pictures=sample.images)

    def _decision(self, number: int, sample: Care, gold: dict[str, str]) -> Step:
        parts = filled(parts_of(self._prompt(sample), sample.lettered(), question=sample.question or ""), gold)
        for unknown in set(PLACEHOLDER.findall(joined(parts))) - _FROM_THE_MODEL:
            raise InputError(f"{FOLDER}: '{sample.sample_id}' has a placeholder that is not known: {unknown}.")
        key = OneOption(sample.lettered(), [sample.gold_letter])
        return Step(
            str(sample.sample_id),
            key,
            tuple(parts),
            f"care {number}",
            time=str(sample.phase or ""),
            refers_to=self.gates,
        )

    def _prompt(self, sample: Sample) -> str:
        return (
            needed(sample.prompt, "prompt", str(sample.sample_id), self._files.manifest.parent)
            if self.setup.asking
            else ""
        )

    def _locate(self, picture: Picture) -> list[Located]:
        path, by_name = self.release.image(self._folders, str(picture), CAREPATH)
        return [Located(path, self._files.hashes.get(str(picture), by_name))]
