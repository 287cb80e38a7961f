"""GA4GH phenopackets (schema 1 and 2, as JSON), each written out as a short case.

Genes, variants, biosamples, treatments and free-text descriptions are left out, as they tend to name the diagnosis.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
from msgspec import Struct, field

from hoofbeats.inputs.tables import Row, cell_text

_MARKS = ("phenotypicFeatures", "phenotypic_features", "interpretations", "proband", "members")
_UNSETTLED = ("UNSOLVED", "IN_PROGRESS")
_DURATION = re.compile(r"(\d+)([YMWD])")
_UNITS = {"Y": "year", "M": "month", "W": "week", "D": "day"}
_DEEPEST = 40


class _Part(Struct, rename="camel", kw_only=True):
    pass


class _Term(_Part):
    id: str = ""
    label: str = ""

    def __str__(self) -> str:
        return self.label or self.id


class _Age(_Part):
    duration: str = field(default="", name="iso8601duration")

    def __str__(self) -> str:
        parts = [(int(count), _UNITS[unit]) for count, unit in _DURATION.findall(self.duration.partition("T")[0])]
        return " ".join(f"{n} {unit}{'s' * (n != 1)}" for n, unit in [part for part in parts if part[0]] or parts[-1:])


class _AgeRange(_Part):
    start: _Age
    end: _Age


class _Gestation(_Part):
    weeks: int = 0


class _Time(_Part):
    age: _Age | str | None = None
    """Schema 1 has the duration itself here."""
    age_range: _AgeRange | None = None
    gestational_age: _Gestation | None = None
    ontology_class: _Term | None = None

    def __str__(self) -> str:
        if self.age_range:
            return f"{self.age_range.start} to {self.age_range.end}"
        if self.gestational_age:
            return f"{self.gestational_age.weeks} weeks of gestation"
        return str(_Age(duration=self.age) if isinstance(self.age, str) else self.age or self.ontology_class or "")

    @property
    def after_birth(self) -> str:
        return str(self) if self.age or self.age_range else ""


class _Subject(_Part):
    sex: str = ""
    time_at_last_encounter: _Time | None = None
    age_at_collection: _Time | None = None


class _Finding(_Part):
    type: _Term
    excluded: bool = False
    negated: bool = False
    """Schema 1's word for excluded."""
    severity: _Term | None = None
    modifiers: list[_Term] = field(default_factory=list)
    onset: _Time | None = None
    resolution: _Time | None = None

    def __str__(self) -> str:
        times = [
            f"{name}: {time}"
            for name, time in (("onset", self.onset), ("resolved", self.resolution))
            if time and str(time)
        ]
        details = [*map(str, filter(None, [self.severity, *self.modifiers])), *times]
        return f"{self.type} ({', '.join(details).lower()})" if details else str(self.type)


class _Range(_Part):
    low: float = 0
    high: float = 0


class _Quantity(_Part):
    unit: _Term | None = None
    value: float = 0
    reference_range: _Range | None = None

    def __str__(self) -> str:
        usual = self.reference_range
        reference = f" (reference {cell_text(usual.low)} to {cell_text(usual.high)})" if usual else ""
        return f"{cell_text(self.value)} {self.unit or ''}".rstrip() + reference


class _Value(_Part):
    quantity: _Quantity | None = None
    ontology_class: _Term | None = None


class _TypedQuantity(_Part):
    type: _Term
    quantity: _Quantity


class _ComplexValue(_Part):
    typed_quantities: list[_TypedQuantity] = field(default_factory=list)


class _Measurement(_Part):
    assay: _Term
    value: _Value = field(default_factory=_Value)
    complex_value: _ComplexValue = field(default_factory=_ComplexValue)

    def __str__(self) -> str:
        parts = ", ".join(f"{part.type} {part.quantity}" for part in self.complex_value.typed_quantities)
        return f"{self.assay}: {self.value.quantity or self.value.ontology_class or parts}"


class _Disease(_Part):
    term: _Term
    excluded: bool = False


class _Diagnosis(_Part):
    disease: _Term | None = None


class _Interpretation(_Part):
    progress_status: str = ""
    diagnosis: _Diagnosis = field(default_factory=_Diagnosis)


class _MetaData(_Part):
    external_references: list[_Term] = field(default_factory=list)


class _Packet(_Part):
    """A phenopacket, or a family or cohort of them."""

    id: str = ""
    subject: _Subject = field(default_factory=_Subject)
    phenotypic_features: list[_Finding] = field(default_factory=list)
    measurements: list[_Measurement] = field(default_factory=list)
    diseases: list[_Disease] = field(default_factory=list)
    interpretations: list[_Interpretation] = field(default_factory=list)
    meta_data: _MetaData = field(default_factory=_MetaData)
    proband: "_Packet | None" = None
    members: "list[_Packet]" = field(default_factory=list)


def is_phenopacket(row: Row) -> bool:
    cells = row.written
    return any(isinstance(cells.get(mark), list | dict) for mark in _MARKS) or (
        isinstance(cells.get("subject"), dict) and not cells.keys().isdisjoint(("metaData", "meta_data", "diseases"))
    )


def phenopacket_cells(row: Row) -> Iterator[dict[str, Any]]:
    """A phenopacket, a family's proband or each member of a cohort, as the cells of a table's row."""
    try:
        packet = msgspec.convert(_in_camel_case(row, dict(row.written), 0), _Packet, strict=False)
    except msgspec.ValidationError as error:
        raise row.error(f"not a valid phenopacket: {error}. Correct it.") from error
    for one in packet.members or [packet.proband or packet]:
        age = one.subject.time_at_last_encounter or one.subject.age_at_collection or _Time()
        sex = one.subject.sex.lower() if one.subject.sex.upper() in ("MALE", "FEMALE") else ""
        references = one.meta_data.external_references
        yield {
            "id": one.id,
            "case": _story(one, sex, age),
            "diagnosis": [*map(_name, _diagnoses(one))],
            "sex": sex,
            "age": age.after_birth,
            "article": references[0].id if references else "",
        }


def _story(packet: _Packet, sex: str, age: _Time) -> str:
    """Empty if there is nothing to diagnose from."""
    sections: dict[str, Sequence[object]] = {
        "Findings present": [one for one in packet.phenotypic_features if not (one.excluded or one.negated)],
        "Findings excluded (looked for, and absent)": [
            one for one in packet.phenotypic_features if one.excluded or one.negated
        ],
        "Measurements": packet.measurements,
        "Diagnoses excluded": [_name(disease.term) for disease in packet.diseases if disease.excluded],
    }
    lines = [f"{heading}: {'; '.join(map(str, parts))}." for heading, parts in sections.items() if parts]
    facts = " ".join(f"{name}: {fact}." for name, fact in (("Sex", sex), ("Age", str(age))) if fact)
    return "\n".join([facts, *lines]).strip() if lines else ""


def _diagnoses(packet: _Packet) -> list[_Term]:
    """What the interpretations conclude; where there are none, the diseases listed. Never an excluded one."""
    settled = [one for one in packet.interpretations if one.progress_status.upper() not in _UNSETTLED]
    concluded = [one.diagnosis.disease for one in settled if one.diagnosis.disease]
    suspected = [one.diagnosis.disease for one in packet.interpretations if one not in settled]
    listed = [disease.term for disease in packet.diseases if disease.term not in suspected]
    excluded = {disease.term.id or disease.term.label for disease in packet.diseases if disease.excluded}
    return [term for term in concluded or listed if (term.id or term.label) not in excluded]


def _name(disease: _Term) -> str:
    if disease.label:
        return disease.label
    from hoofbeats.vocabulary import load_vocabulary

    concept = load_vocabulary().by_id(disease.id)
    return concept.name if concept else ""


def _in_camel_case(row: Row, value: Any, depth: int) -> Any:
    """Protocol Buffers' JSON allows both spellings of a field, and null for its default."""
    if depth > _DEEPEST:
        raise row.error(f"it is nested over {_DEEPEST} deep, as no phenopacket is.")
    if isinstance(value, list):
        return [_in_camel_case(row, entry, depth + 1) for entry in value]
    if not isinstance(value, dict):
        return value
    return {
        re.sub(r"_([a-z])", lambda found: found[1].upper(), key) if "_" in key else key: _in_camel_case(
            row, entry, depth + 1
        )
        for key, entry in value.items()
        if entry is not None
    }
