"""The words that more than one step must recognise.

Nothing here is a vocabulary of diseases: it only tells how a disease's name tends to look, which is
enough to tell a list of diseases from a list of tests, or two names from one.
"""

import re
from functools import lru_cache

from hoofbeats.answers.patterns import any_of

LIKELY = any_of("likely probable probably possible possibly suspected presumed presumptive potential")
DIAGNOSIS = any_of("diagnos[ei]s dx disease condition disorder answer impression")
SENTENCE_OPENER = any_of(
    "the this that these those there it its he she his her they we you your my our an however although",
    "given based other please note also but so if because while further",
)
FIELD_OF_MEDICINE = any_of(
    "infectious autoimmune inflammatory neoplastic malignant metabolic genetic vascular endocrine toxic",
    "cardiac pulmonary renal gastrointestinal (?:neuro|ha?emato|rheumato|immuno|onco)logic(?:al)?",
)

# Endings of a whole disease's name.
_DISEASE = any_of(
    "disease syndrome disorder deficiency infection cancer tumou?r neoplasm malignancy fever failure palsy",
    "poisoning toxicity injury abscess embolism infarction stroke diabetes mellitus lupus erythematosus",
    r"\w*gout asthma malaria pneumonia sepsis influenza measles syphilis migraine epilepsy eczema psoriasis",
    "dementia ulcer fracture dissection aneurysm purpura dystrophy gravis",
    r"\w*(?:itis|(?<!diagn)(?<!progn)osis|iasis|(?<!olob)oma|pathy|a?emia|uria|thyroidism)",
)
# Endings that a disease shares with signs and malformations, which long names string together.
_ABNORMALITY = any_of(
    "defect anomal(?:y|ies) malformation insufficiency dysfunction obstruction ha?emorrhage cyst lesion",
    "association sequence complex spectrum disability arrest attack shock seizure headache virus reaction",
    "hypertension depression dwarfism deletion duplication mutation trisomy monosomy intolerance",
    r"\w{2,}(?:(?<!criter)ia|(?<!mechan)ism|oses|omas|pathies|trophy|cephaly|ciencies|(?<!anal)ysis|ceph?alus)",
)
_DISEASE_WORD = re.compile(rf"{_DISEASE}s?")
_CLINICAL_WORD = re.compile(rf"(?:{_DISEASE}|{_ABNORMALITY})s?")
_ACRONYM = re.compile(r"[A-Z][A-Z0-9]{2,}(?:-[0-9]+)?")
_WORD = re.compile(r"\w+")
_SUBTYPE = r",? (?:[Tt]ype |[Ss]tage )?(?:[0-9]\w{0,2}|[IVX]+[a-d]?|[A-E])"
_SUBTYPE_AND_SYNONYM = re.compile(rf"(?:{_SUBTYPE})?(?: \([^()]*\))?$")


def ends_as_disease(text: str) -> bool:
    """Whether the text ends as a whole disease's name does."""
    return _DISEASE_WORD.fullmatch(_last_word(text)) is not None or _is_acronym(text)


def is_named_outright(text: str) -> bool:
    """Whether the text ends in a word that only a diagnosis ends in, and no symptom."""
    return _last_word(text) in ("disease", "syndrome", "deficiency")


def sounds_clinical(text: str) -> bool:
    """Whether any word of the text is typical of the names of diseases."""
    return any(map(_is_clinical_word, _WORD.findall(text))) or _is_acronym(text)


@lru_cache(maxsize=4096)
def _is_clinical_word(word: str) -> bool:
    return _CLINICAL_WORD.fullmatch(word.lower()) is not None


def _is_acronym(text: str) -> bool:
    acronym = _ACRONYM.match(text)
    return acronym is not None and _SUBTYPE_AND_SYNONYM.match(text, acronym.end()) is not None


def _last_word(text: str) -> str:
    words = _WORD.findall(_SUBTYPE_AND_SYNONYM.sub("", text, count=1))
    return words[-1].lower() if words else ""
