"""Gives drafts their options, their codes and a discipline."""

from collections import Counter
from collections.abc import Sequence

from hoofbeats.benchmarks.disciplines import UNKNOWN
from hoofbeats.benchmarks.options import comparable
from hoofbeats.building.distractors import FairDrawer, by_the_papers_ranks
from hoofbeats.building.drafts import Draft
from hoofbeats.building.outputs import BuiltCase
from hoofbeats.building.similarity import Encoder
from hoofbeats.vocabulary import Concept, load_vocabulary


def finish(
    drafts: Sequence[Draft], encoder: Encoder, *, as_in_paper: bool, with_tests: bool, seed: int
) -> list[BuiltCase]:
    golds, vocabulary = [draft.diagnosis for draft in drafts], load_vocabulary()
    drawn = by_the_papers_ranks(golds, encoder) if as_in_paper else FairDrawer(encoder, seed).draw(golds)
    cases = []
    uses: Counter[str] = Counter()
    for draft, options in zip(drafts, drawn, strict=True):
        concept = vocabulary.link(draft.diagnosis)
        uses[draft.id] += 1
        cases.append(
            BuiltCase(
                id=draft.id if uses[draft.id] == 1 else f"{draft.id}#{uses[draft.id]}",
                case="\n\n".join(filter(None, [draft.screening, draft.test_results * with_tests])),
                diagnosis=options.gold,
                distractors=options.distractors,
                source=draft.source,
                date=draft.date,
                also_accepted=(draft.diagnosis,) * (comparable(draft.diagnosis) != comparable(options.gold)),
                screening=draft.screening,
                test_results=draft.test_results,
                option_source=options.source,
                discipline=draft.groups.get("discipline") or (concept and vocabulary.discipline(concept)) or UNKNOWN,
                mondo=_code(concept, "MONDO:"),
                orphanet=_code(concept, "ORPHA:"),
                icd10cm=_code(concept, "ICD10CM:").removeprefix("ICD10CM:"),
                licence=draft.licence,
                citation=draft.citation,
                patient_id=draft.patient_id,
                groups=draft.groups,
            )
        )
    return cases


def _code(concept: Concept | None, prefix: str) -> str:
    return next(
        (curie for curie in ((concept.id, *concept.equivalents) if concept else ()) if curie.startswith(prefix)), ""
    )
