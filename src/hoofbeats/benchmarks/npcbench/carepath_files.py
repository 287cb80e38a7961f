"""CarePath's files, checked against the hashes and the membership that its release declares."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from hoofbeats.answers.stage import STAGES
from hoofbeats.benchmarks.npcbench.rows import Letter, Name, Options, check_gold, read_document, read_rows
from hoofbeats.errors import InputError
from hoofbeats.inputs.tables import file_hash

FOLDER = "L6/full100_inputs_scored217"


class Sample(Struct, kw_only=True):
    sample_id: Name
    patient_id: Name
    prompt: str | None = None
    images: tuple[str, ...] = ()


class Pathology(Sample, kw_only=True):
    answer: Name
    modality_source: object = None

    def __post_init__(self) -> None:
        check_gold(self.answer, ("0", "1"))


class _MriAnswer(Struct):
    T_stage: str
    structure_invasion: dict[str, object]


class Mri(Sample, kw_only=True):
    answer: _MriAnswer

    def __post_init__(self) -> None:
        check_gold(self.answer.T_stage, STAGES["T"])


class _Option(Struct):
    letter: Letter
    text: str


class Care(Sample, kw_only=True):
    gold_letter: str
    options: Options | list[_Option]
    question: str | None = None
    phase: object = None

    def __post_init__(self) -> None:
        check_gold(self.gold_letter, self.lettered())

    def lettered(self) -> dict[str, str]:
        return self.options if isinstance(self.options, dict) else {one.letter: one.text for one in self.options}


class _Turn(Struct):
    sample_id: Name


class Patient(Struct):
    patient_id: Name
    pathology_sample_id: Name
    mri_sample_id: Name
    care_turns: Annotated[list[_Turn], Meta(min_length=1)]
    ajcc_v9_gold: dict[str, object] | None = None


class _Contract(Struct):
    version: Name
    membership_status: str
    patients: int
    scored_ids: list[Name]
    excluded_ids: list[Name]
    scored_care_nodes: int
    hardcore_nodes: int


class _Manifest(Struct):
    scoring_contract_sha256: str


class _Listed(Struct):
    path: str
    sha256: str


class CarePathFiles:
    """A cohort of any size loads, provided that it is the one its own contract describes."""

    def __init__(self, table: Callable[[str], Path]) -> None:
        self._table = table
        self.manifest = table("file_manifest.json")
        self.hashes = {entry.path: entry.sha256 for entry in read_document(self.manifest, list[_Listed])}
        self.patients = read_rows(self._checked("data/patient_episodes.jsonl"), Patient, lambda row: row.patient_id)
        self.pathology = read_rows(self._checked("data/pathology_samples.jsonl"), Pathology, _id)
        self.mri = read_rows(self._checked("data/mri_samples.jsonl"), Mri, _id)
        self.care = read_rows(self._checked("data/care_streaming_templates.jsonl"), Care, _id)
        self.hard = frozenset(map(str, read_document(self._checked("data/hardcore93_ids.json"), list[Name])))
        self._checked("unscored/care_pending_review.jsonl")
        contract_file = self._checked("scoring_contract.json")
        contract = read_document(contract_file, _Contract)
        self.version = str(contract.version)
        self.unscored = list(map(str, contract.excluded_ids))
        declared = read_document(self._checked("dataset_manifest.json"), _Manifest).scoring_contract_sha256
        agreements = {
            "the contract's hash": declared == file_hash(contract_file),
            "the membership's status": contract.membership_status == "confirmed",
            "the number of patients": contract.patients == len(self.patients),
            "the scored care items": sorted(map(str, contract.scored_ids)) == sorted(self.care)
            and contract.scored_care_nodes == len(self.care)
            and self.care.keys().isdisjoint(self.unscored),
            "the hard items": self.hard <= self.care.keys() and contract.hardcore_nodes == len(self.hard),
            "whose samples are whose": self._each_sample_is_its_patients(),
        }
        for subject in (subject for subject, holds in agreements.items() if not holds):
            raise InputError(
                f"The files in {self.manifest.parent} disagree on {subject}. Download them again, together."
            )

    def _checked(self, relative: str) -> Path:
        path = self._table(relative)
        if file_hash(path) != self.hashes.get(relative):
            raise InputError(f"{path} does not have the hash that {self.manifest.name} gives. Download it again.")
        return path

    def _each_sample_is_its_patients(self) -> bool:
        claimed = Counter(
            (kind, str(sample), name)
            for name, patient in self.patients.items()
            for kind, sample in (
                (Pathology, patient.pathology_sample_id),
                (Mri, patient.mri_sample_id),
                *((Care, turn.sample_id) for turn in patient.care_turns),
            )
        )
        samples = {**self.pathology, **self.mri, **self.care}
        return claimed == Counter((type(sample), name, str(sample.patient_id)) for name, sample in samples.items())


def _id(sample: Sample) -> Name:
    return sample.sample_id
