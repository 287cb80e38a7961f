"""Which of a table's columns plays which part."""

import re
from collections.abc import Mapping, Sequence

from hoofbeats.errors import InputError
from hoofbeats.inputs.header import Columns, plain_name
from hoofbeats.inputs.tables import Row

REPLIES = ("completion", "output", "response", "assistant")
"""Columns that state the diagnosis as a model would, perhaps within a sentence."""
POSITIONS = ("answer_idx", "answer_index", "correct_index", "gold_index")
"""Columns that count the options from 0, unless their values show otherwise."""

_USUAL_NAMES = {
    "case": "case clean_case_presentation clean_text case_presentation case_report case_text case_prompt "
    "case_description case_summary case_history case_information clinical_case clinical_vignette vignette "
    "clinical_presentation presentation clinical_history clinical_summary clinical_note note_text text narrative "
    "history hpi note notes description summary question input prompt instruction patient",
    "diagnosis": "final_diagnosis correct_diagnosis gold_diagnosis true_diagnosis confirmed_diagnosis "
    "reference_diagnosis final_dx gold ground_truth diagnosis diagnoses dx discharge_diagnosis primary_diagnosis "
    f"correct_answer answer disease label target {' '.join(REPLIES)} correct_option cop {' '.join(POSITIONS)}",
    "also_accepted": "also_accepted accepted_diagnoses acceptable_diagnoses accepted_answers acceptable_answers "
    "accepted synonyms aliases",
    "distractors": "distractors wrong_answers incorrect_answers wrong_diagnoses",
    "options": "options choices answer_choices",
    "images": "images image image_paths image_path image_files image_file file_name",
    "id": "id case_id _id sample_id item_id question_id uid patient_uid case_number case_no row",
    "patient": "patient_id subject_id mrn family_id cluster patient",
    "article": "article_id pmcid pmid doi article",
    "date": "date published pub_date publication_date note_date note_time charttime chartdate timestamp datetime",
    "sex": "sex gender",
    "age": "age age_years patient_age",
}
ROLES = {role: names.split() for role, names in _USUAL_NAMES.items()}
"""Each part that a column can play, and its usual names from the likeliest."""
_NUMBERED = {
    "distractors": re.compile(r"(?:distractor|(?:wrong|incorrect)(?:answer|diagnosis|option)?)(?:\d{0,2}|[a-z])"),
    "options": re.compile(r"(?:option|choice)(?:\d\d?|[a-z])|op[a-e]|[a-j]"),
    "images": re.compile(r"image\d\d?"),
    "also_accepted": re.compile(r"(?:alsoaccepted|accepted(?:diagnosis)?|synonym)\d\d?"),
}
_ROWS_SAMPLED = 200
_LONGEST_ID = 16


def header_hints(chosen: Mapping[str, str]) -> Columns:
    """The names by which a header is told from the rows above it."""
    usual = (name for names in ROLES.values() for name in names)
    own = (name for given in chosen.values() for name in (given, *given.split("+")))
    return dict.fromkeys((*usual, *own, "messages", "conversations", "phenotypic_features", "subject"), ())


class Layout:
    """The columns of each role; several, where the role is spread over them."""

    def __init__(
        self, rows: Sequence[Row], chosen: Mapping[str, str], needed: Sequence[str] = ("case", "diagnosis")
    ) -> None:
        self._rows = rows
        self._columns = list(dict.fromkeys(column for row in rows for column in row.cells))
        self._by_plain = {plain_name(column): column for column in reversed(self._columns)}
        self._found = {_role(name): self._named(name, given) for name, given in chosen.items()}
        self.passed_over: dict[str, list[str]] = {}
        """Columns that might have held the case or the diagnosis, had there not been a likelier one."""
        for role in ROLES:
            self._recognise(role)
        # Elsewhere, "source" is as likely to name a hospital or a journal as an article.
        if self.is_built and not self["article"] and not self.has("cluster"):
            self._found["article"] = [self._by_plain["source"]]
        for role in needed:
            if not self[role] and not (role == "case" and self["images"]):
                raise InputError(
                    f"{rows[0].path} has no filled column that holds the {role}, among: {self._listed()}. "
                    f"Name it with --column {role}=YOURS."
                )

    def __getitem__(self, role: str) -> list[str]:
        return self._found.get(role, [])

    @property
    def remaining(self) -> list[str]:
        """Those with no role."""
        used = {column for columns in self._found.values() for column in columns}
        return [column for column in self._columns if column not in used and plain_name(column)]

    @property
    def is_built(self) -> bool:
        """Whether these are the columns that `hoofbeats build` writes."""
        return self.has("id", "case", "diagnosis", "distractors", "source", "date")

    def has(self, *names: str) -> bool:
        return all(plain_name(name) in self._by_plain for name in names)

    def _named(self, name: str, given: str) -> list[str]:
        parts = [given] if plain_name(given) in self._by_plain else given.split("+")
        if given and not self.has(*parts):
            raise InputError(f"--column {name}={given}: {self._rows[0].path} has no such column: {self._listed()}.")
        return [self._by_plain[plain_name(part)] for part in parts if given]

    def _recognise(self, role: str) -> None:
        free = self.remaining
        usual = [self._by_plain.get(plain_name(name)) for name in ROLES[role]]
        candidates = [column for column in usual if column in free and self._values(column)]
        if role == "case":
            # "Case" may hold the case's number, and "patient" a patient's.
            candidates = [column for column in candidates if not self._holds_ids(column)] or candidates[:1]
        elif role == "id" and (column := self._by_plain.get("case")) in free and self._holds_ids(column):
            candidates.append(column)
        elif role == "patient":
            candidates = [column for column in candidates if plain_name(column) != "patient" or self._holds_ids(column)]
        numbered = [column for column in free if role in _NUMBERED and _NUMBERED[role].fullmatch(plain_name(column))]
        if role == "options" and len(numbered) < 2:
            numbered = []
        found = self._found.setdefault(role, candidates[:1] or sorted(numbered, key=_natural_order))
        if role in ("case", "diagnosis"):
            self.passed_over[role] = [column for column in candidates if column not in found]

    def _values(self, column: str) -> list[object]:
        filled = (value for row in self._rows if (value := row.cells.get(column)) not in (None, "", []))
        return [value for value, _ in zip(filled, range(_ROWS_SAMPLED), strict=False)]

    def _holds_ids(self, column: str) -> bool:
        texts = [str(value).strip() for value in self._values(column)]
        return all(len(text) <= _LONGEST_ID or (text.isascii() and " " not in text) for text in texts)

    def _listed(self) -> str:
        return ", ".join(column[:40] for column in self._columns[:20])


def _role(name: str) -> str:
    role = next((role for role, usual in ROLES.items() if plain_name(name) in map(plain_name, (role, *usual))), None)
    if role is None:
        raise InputError(f"--column {name}=...: before the = put one of: {', '.join(ROLES)}.")
    return next((exact for exact in ROLES if plain_name(exact) == plain_name(name)), role)


def _natural_order(column: str) -> tuple[int, str]:
    return len(plain_name(column)), plain_name(column)
