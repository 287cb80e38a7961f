"""RareArena's rules for which reports make a diagnostic case."""

import re

from hoofbeats.building.drafts import Draft

RULES = {
    "one_patient": "it is about several patients",
    "human": "the patient is not human",
    "diagnosed_in_life": "the diagnosis was made before birth or after death",
    "about_diagnosis": "it is about treatment or course, not about reaching a diagnosis",
    "one_diagnosis": "it ends in several diagnoses",
    "primary_disease": "the diagnosis is a metastasis, a complication or a side effect",
}
"""Each rule's name, and the reason given for a report that breaks it."""
_IN_TITLE = {
    "human": (
        r"\bin an? (?:\w+ ){0,2}(?:dog|cat|horse|foal|cow|calf|goat|sheep|rabbit|parrot)\b"
        r"|\b(?:canine|feline|equine|veterinary)\b(?! (?:tooth|teeth))"
    ),
    "diagnosed_in_life": (
        r"\b(?:autopsy|post-?mortem|cadaver\w*|prenatal\w*|antenatal\w*"
        r"|f(?:o)?etal|f(?:o)?etus|in utero|stillb\w+)\b"
    ),
    "about_diagnosis": (
        r"\b(?:treatment|treated|management|managed|therapy|repair|technique"
        r"|resection|an(?:a)?esthe\w+|follow-up)\b"
    ),
    "primary_disease": (
        r"\b(?:metasta\w+|induced|iatrogenic|post-?operative|(?:post-?)?traumatic"
        r"|complication of|secondary to|following)\b"
    ),
}


def broken_rule(draft: Draft) -> str | None:
    """As far as a title shows it. A model reads the story too."""
    if draft.has_company:
        return RULES["one_patient"]
    return next((RULES[rule] for rule, pattern in _IN_TITLE.items() if re.search(pattern, draft.title, re.I)), None)
