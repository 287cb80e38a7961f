"""A case on its way through the pipeline, and the record of one that did not get through."""

from enum import StrEnum

from msgspec import Struct


class Stage(StrEnum):
    FOUND = "case text found"
    FILTERED = "passed the filters"
    DIAGNOSED = "diagnosis known"
    CUT = "cut before the diagnosis, with no leak"
    DISTINCT = "no near-duplicate"
    VALIDATED = "not withdrawn in review"


class Exclusion(Struct, frozen=True):
    source: str
    reason: str
    stage: Stage
    id: str = ""


class Draft(Struct, kw_only=True):
    id: str
    source: str
    text: str
    """The whole presentation, with a blank line between paragraphs."""
    title: str = ""
    abstract: str = ""
    captions: dict[str, str] = {}
    """By the figure's or table's name, as in "Figure 1"."""
    diagnosis: str = ""
    date: str = ""
    licence: str = ""
    citation: str = ""
    patient_id: str = ""
    groups: dict[str, str] = {}
    private: bool = False
    identifiers: tuple[str, ...] = ()
    """Names and numbers that the source gives for this patient."""
    has_company: bool = False
    """Its article reports other patients too."""
    screening: str = ""
    test_results: str = ""

    def excluded(self, stage: Stage, reason: str) -> Exclusion:
        return Exclusion(self.source, reason, stage, self.id)
