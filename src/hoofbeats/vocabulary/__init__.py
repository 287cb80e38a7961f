"""Mondo, Orphanet and ICD-10-CM: names, synonyms, hierarchy and linking."""

from hoofbeats.vocabulary.fetching import FetchSummary, fetch_vocabulary
from hoofbeats.vocabulary.loading import icd10cm_codes, load_vocabulary
from hoofbeats.vocabulary.records import Concept, Entry
from hoofbeats.vocabulary.vocabulary import Vocabulary

__all__ = [
    "Concept",
    "Entry",
    "FetchSummary",
    "Vocabulary",
    "fetch_vocabulary",
    "icd10cm_codes",
    "load_vocabulary",
]
