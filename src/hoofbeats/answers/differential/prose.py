"""Find the diagnoses that a reply's sentences state."""

import re
from collections.abc import Iterator
from enum import IntEnum

import msgspec

from hoofbeats.answers.differential.hedges import LONGEST_NAME
from hoofbeats.answers.differential.lines import Line
from hoofbeats.answers.differential.names import SENTENCE_END, read_name, read_names
from hoofbeats.answers.differential.topics import is_generic
from hoofbeats.answers.differential.wording import DIAGNOSIS, LIKELY, sounds_clinical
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


class Statement(msgspec.Struct, frozen=True):
    name: str
    commitment: Commitment
    line: int


_IS = r"(?:(?:would|could|may|might|seems to|appears to|is (?:most )?likely to) be|is|remains)\b"
_SETTING = (
    r"(?: (?:here|overall|(?:for|in|of|based on|given) [^.:]{1,300}?,?)| ?\([^()]{1,40}\)|, [^.:]{1,160}?,)??"
)
_EQUALS = rf"{_SETTING}(?: {_IS}(?: therefore| thus)?:?| ?[:=]| [-–—]|$)"
_BEST = any_of("most_(?:likely|probable|plausible) likeliest leading top best primary unifying")
_FIRST_CHOICE = rf"(?<!second )(?<!third )(?<!next ){_BEST}"
_CONCLUSION = rf"(?:\w+ )??{DIAGNOSIS}"
_CAUSE = rf"(?:\w+ )??{any_of('cause explanation guess fit consideration possibility candidate a?etiology')}"
_PLAIN = any_of(
    LIKELY, "the my your correct working clinical provisional definitive underlying main patient's"
)
_FITS = any_of(
    "(?:consistent|compatible|in_keeping)_with (?:suggestive|indicative|characteristic|typical|diagnostic)_of",
    "suggests? indicates? points?_(?:to|towards?) favou?rs? (?:classic|concerning|suspicious)_for confirms",
)
_HAS = any_of(
    "ha(?:s|ve)(?:_developed|_contracted)? is_(?:suffering_from|experiencing) suffers_from represents? be"
)
# In "the mass is likely a lipoma" the diagnosis follows; in "a lipoma is likely" it is the subject.
_EXPLAINS_SUBJECT = r" (?:an?|caused by|(?:due|related|secondary) to(?! the| h[ei])|suffering|experiencing)\b"
_SEVERAL = any_of(
    "differentials?(?:_diagnos[ei]s)? ddx diagnoses possibilities considerations alternatives candidates",
    "conditions causes diseases",
)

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
        rf"{_FITS}|(?:sounds|looks) like(?: you (?:\w+ )?have)?|(?:this|it)(?: {_IS}|['’]s)|(?:a|the) diagnosis of"
        r"|(?:symptoms|findings) are (?:caused by|due to)|(?:picture|presentation|this) fits|represents"
        rf"|underlying cause is|(?:is|are) (?:most )?(?:likely|probably)(?={_EXPLAINS_SUBJECT})"
        rf"|(?:may|might|could|appears to|seems to) {_HAS}"
    ),
    Commitment.MENTIONED: rf"(?:patient|he|she|you) {_HAS}|diagnosed with|(?:patient|case) (?:presents )?with|reveal(?:s|ed)",
    Commitment.ALTERNATIVE: (
        rf"{_SEVERAL}(?: [^.:]{{1,60}}?)??(?: (?:includes?|are|is)\b:?|:)|followed by|alternatively,?"
        r"|(?:also|should|would) (?:consider|be(?! considered))|less likely(?::| are)"
        rf"|(?:another|alternative|second|third|next) (?:most likely )?(?:{_CONCLUSION}|{_CAUSE}){_EQUALS}"
    ),
}
_CUE = re.compile(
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
_PREDICATE = re.compile(
    " (?:" + "|".join(f"(?P<{level.name}>{cue})" for level, cue in _PREDICATES.items()) + ")", re.I
)
_OPENING_CLAUSE = re.compile(
    r"^(?:(?:based|given|considering|in|with|of|among|while|although)\b.*, |(?:therefore|thus|so|overall|however),? )?"
    r"(?:I (?:believe|think) (?:that )?)?",
    re.I,
)
_DOUBT = re.compile(
    r"(?:\b(?:not|no|cannot|unable|neither|nor|whether|what|against|unlikely)\b|n['’]t\b)"
    r"(?:(?! but )[^,;:])*$|^(?:if|unless|once)\b(?! I had)",
    re.I,
)
_DEFERS = re.compile(r"(?:as follows|(?:one of )?the following)?:?", re.I)
_TAKES_AN_ADJECTIVE = re.compile(r"(?:\b(?:this|it) is|['’]s|\bbe|think|believe|that)$", re.I)
_DESCRIBES = re.compile(r"^\w+(?:ing|ed|ly)\b|\b(?:to|that|for|history|information|symptoms)\b")
_SENTENCE_END = re.compile(SENTENCE_END)
_QUESTION = re.compile(r"(?:do|does|did|is|are|can|could|would|ha(?:s|ve)|wh\w+|how)\b[^:]*\?$", re.I)


def find_statements(lines: list[Line]) -> list[Statement]:
    """Every diagnosis that the lines state, in the order of the text."""
    statements = []
    for index, line in enumerate(lines):
        following = lines[index + 1].text if index + 1 < len(lines) else ""
        sentences = list(_sentences(line.text))
        is_whole_reply = len(lines) == len(sentences) == 1
        for sentence in sentences:
            if not _QUESTION.match(sentence):
                statements += [
                    Statement(name, level, index)
                    for level, name in _claims(sentence, following, is_whole_reply)
                ]
    return statements


def firmest(statements: list[Statement]) -> Statement | None:
    """The statement that the reply commits to. A conclusion may be revised, so the last one counts."""
    best = max(statements, key=_commitment, default=None)
    if best and best.commitment >= Commitment.LIKELIEST:
        return max(reversed(statements), key=_commitment)
    return best


def _commitment(statement: Statement) -> Commitment:
    return statement.commitment


def _sentences(text: str) -> Iterator[str]:
    start = 0
    for end in _SENTENCE_END.finditer(text):
        yield text[start : end.end()].strip()
        start = end.end()
    yield text[start:].strip()


def _claims(sentence: str, following: str, is_whole_reply: bool) -> Iterator[tuple[Commitment, str]]:
    sentence = sentence[: 2 * LONGEST_NAME]
    for predicate in _PREDICATE.finditer(sentence):
        if _DOUBT.search(sentence, 0, predicate.start()):
            continue
        commitment = Commitment[str(predicate.lastgroup)]
        subject = _OPENING_CLAUSE.sub("", sentence[: predicate.start()])
        yield from _weighed(subject, commitment, predicate[0])
    for cue in _CUE.finditer(sentence):
        if _DOUBT.search(sentence, 0, cue.start()):
            continue
        commitment = Commitment[str(cue.lastgroup)]
        if commitment is Commitment.MENTIONED and is_whole_reply:
            commitment = Commitment.UNFAMILIAR  # a reply of one sentence is not retelling the history
        rest = sentence[cue.end() :].lstrip(" :,")
        if commitment < Commitment.STATED:
            yield from _weighed(rest, commitment, cue[0])
        elif name := read_name(following if _DEFERS.fullmatch(rest) else rest):
            yield commitment, name


def _weighed(text: str, commitment: Commitment, cue: str) -> Iterator[tuple[Commitment, str]]:
    """A weak cue stands beside all sorts of things, so what it points to should look like a diagnosis."""
    names = read_names(text) if commitment is Commitment.ALTERNATIVE else [read_name(text)]
    for name in names:
        if name is None or is_generic(name):
            continue
        if sounds_clinical(name):
            yield commitment, name
        elif commitment >= Commitment.UNFAMILIAR and not (
            _TAKES_AN_ADJECTIVE.search(cue) or _DESCRIBES.search(name)
        ):
            yield (commitment if commitment >= Commitment.STATED else Commitment.UNFAMILIAR), name
