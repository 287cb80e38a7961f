"""The wording with which a sentence offers a diagnosis, and how far each wording commits its writer."""

import re
from enum import IntEnum

from hoofbeats.answers.differential.wording import DIAGNOSIS, LIKELY
from hoofbeats.answers.patterns import any_of


class Commitment(IntEnum):
    ALTERNATIVE = 0  # "other possibilities include"
    MENTIONED = 1  # "the patient has", which may only be the history
    UNFAMILIAR = 2  # more than mentioned, but perhaps with no word typical of a disease: "scurvy"
    SUGGESTED = 3  # "is consistent with"
    FAVOURED = 4  # "is most consistent with"
    STATED = 5  # "Diagnosis:"
    LIKELIEST = 6  # "the most likely diagnosis is"
    FINAL = 7  # "Final diagnosis:"


_IS = r"(?:(?:would|could|may|might|seems to|appears to|is (?:most )?likely to) be|is|remains)\b"
_SETTING = (
    r"(?: (?:here|overall|(?:for|in|of|based on|given) [^.:]{1,300}?,?)"
    r"| ?\([^()]{1,40}\)|, [^.:]{1,160}?,)??"
    r"(?<! it)(?<! which)"  # the verb that follows these belongs to another clause
)
_EQUALS = rf"{_SETTING}(?: {_IS}(?: therefore| thus)?:?| ?[:=]| [-–—]|$)"
_BEST = any_of("most_(?:likely|probable|plausible) likeliest leading top best primary unifying")
_FIRST_CHOICE = rf"(?<!second )(?<!third )(?<!next ){_BEST}"
_CONCLUSION = rf"(?:\w+ )??{DIAGNOSIS}"
_CAUSE = rf"(?:\w+ )??{any_of('cause explanation guess fit consideration possibility candidate a?etiology')}"
_PLAIN = any_of(LIKELY, "the my your correct working clinical provisional definitive underlying main patient's")
_FITS = any_of(
    "(?:consistent|compatible|in_keeping)_with",
    "(?:suggestive|indicative|characteristic|typical|diagnostic)_of",
    "suggests? indicates? points?_(?:to|towards?) favou?rs? (?:classic|concerning|suspicious)_for confirms",
)
_HAS = any_of("ha(?:s|ve)(?:_developed|_contracted)? is_(?:suffering_from|experiencing) suffers_from represents? be")
# In "the mass is likely a lipoma" the diagnosis follows; in "a lipoma is likely" it is the subject.
_EXPLAINS_SUBJECT = r" (?:an?|caused by|(?:due|related|secondary) to(?! the| h[ei])|suffering|experiencing)\b"
_SEVERAL = any_of(
    "differentials?(?:_diagnos[ei]s)? ddx diagnoses possibilities considerations alternatives candidates",
    "conditions causes diseases",
)

# What may come before a diagnosis.
_CUES = {
    Commitment.FINAL: rf"final (?:\w+ ){{0,2}}?{DIAGNOSIS}{_EQUALS}",
    Commitment.LIKELIEST: rf"{_FIRST_CHOICE} {_CONCLUSION}{_EQUALS}|^{_BEST}(?::|$)",
    Commitment.STATED: (
        rf"(?:^(?:{_PLAIN} )*(?:diagnosis|answer|dx){_EQUALS}|{_PLAIN} (?:diagnosis|answer){_SETTING} {_IS})"
        r"|^disease:|I(?: would|'d)? diagnose(?: (?:\w+ ){1,2}(?:with|as))?"
    ),
    Commitment.FAVOURED: (
        rf"(?:most|best|strongly|highly) (?:{_FITS}|explained by|fits?(?: with)?)|(?:likely|probably) {_HAS}"
        r"|(?:this|it)(?: is|['’]s) (?:most )?(?:likely|probably)|^most likely,?"
        r"|I(?: would|['’]d| strongly)? (?:suspect|favou?r|think|believe|say|lean towards?|go with)(?: that)?"
        rf"(?: (?:this|it|he|she|you|th\w+ patient)(?:['’]s| {_IS}| {_HAS}))?"
        rf"|(?:support\w*|with|suggests?) (?:a|the) diagnosis of|{_FIRST_CHOICE} {_CAUSE}{_EQUALS}"
        r"|^(?:impression|assessment|conclusion):"
    ),
    Commitment.SUGGESTED: (
        rf"{_FITS}|(?:sounds|looks) like(?: you (?:\w+ )?have)?|(?:this|it)(?: {_IS}|['’]s)"
        r"|(?:a|the) diagnosis of|(?:symptoms|findings) are (?:caused by|due to)"
        r"|(?:picture|presentation|this) fits|represents"
        rf"|underlying cause is|(?:is|are) (?:most )?(?:likely|probably)(?={_EXPLAINS_SUBJECT})"
        rf"|(?:may|might|could|appears to|seems to) {_HAS}"
    ),
    Commitment.MENTIONED: (
        rf"(?:patient|he|she|you) {_HAS}|diagnosed with|(?:patient|case) (?:presents )?with|reveal(?:s|ed)"
    ),
    Commitment.ALTERNATIVE: (
        rf"{_SEVERAL}(?: [^.:]{{1,60}}?)??(?: (?:includes?|are|is)\b:?|:)|followed by|alternatively,?"
        r"|(?:also|should|would) (?:consider|be(?! considered))|less likely(?::| are)"
        rf"|(?:another|alternative|second|third|next) (?:most likely )?(?:{_CONCLUSION}|{_CAUSE}){_EQUALS}"
    ),
}
CUE = re.compile(
    r"(?<![\w'’-])(?:" + "|".join(f"(?P<{level.name}>{cue})" for level, cue in _CUES.items()) + r")(?!\w)",
    re.I,
)
# What may be said of a diagnosis that is the sentence's subject.
_IS_THE = rf"(?:{_IS}|seems|stands out as) (?:therefore |by far )?(?:the |my )?(?:single )?"
_PREDICATES = {
    Commitment.LIKELIEST: rf"{_IS_THE}(?:{_BEST} {_CONCLUSION}|most likely(?=[.,]|$))",
    Commitment.STATED: rf"{_IS} the (?:{_PLAIN} )?(?:diagnosis|answer)",
    Commitment.FAVOURED: (
        rf"{_IS_THE}{_BEST} {_CAUSE}|best (?:explains|fits|accounts)|fits best"
        rf"|(?:is|seems) (?:very |highly |most |more )?(?:likely|probable|suspected)(?!{_EXPLAINS_SUBJECT})"
    ),
    Commitment.ALTERNATIVE: (
        r"(?:is|are|remains?) (?:also |another |an? )?(?:possib|less likely|alternative)"
        r"|(?:should|could|must|may) (?:also )?be considered"
    ),
    Commitment.MENTIONED: r"is an? (?!un)",
}
PREDICATE = re.compile(" (?:" + "|".join(f"(?P<{level.name}>{cue})" for level, cue in _PREDICATES.items()) + ")", re.I)


def commitment_of(found: re.Match[str]) -> Commitment:
    """The commitment of a match of `CUE` or `PREDICATE`."""
    return Commitment[str(found.lastgroup)]
