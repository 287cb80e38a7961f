"""Find the diagnoses that a reply's sentences state."""

import re
from collections.abc import Iterator
from operator import attrgetter

import msgspec

from hoofbeats.answers.differential.cues import CUE, PREDICATE, Commitment, commitment_of
from hoofbeats.answers.differential.hedges import LONGEST_NAME
from hoofbeats.answers.differential.lines import Line
from hoofbeats.answers.differential.names import SENTENCE_END, read_name, read_names
from hoofbeats.answers.differential.topics import is_generic
from hoofbeats.answers.differential.wording import sounds_clinical

_OPENING_CLAUSE = re.compile(
    r"^(?:(?:based|given|considering|in|with|of|among|while|although)\b.*, "
    r"|(?:therefore|thus|so|overall|however),? )?"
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
_DESCRIBES = re.compile(r"^\w+(?:ing|ed) (?:the|an?|by|in|with)\b|\b(?:to|that|for|history|information|symptoms)\b")
_BY_COMMITMENT = attrgetter("commitment")
_SENTENCE_END = re.compile(SENTENCE_END)
_QUESTION = re.compile(r"(?:do|does|did|is|are|can|could|would|ha(?:s|ve)|wh\w+|how)\b[^:]*\?$", re.I)


class Statement(msgspec.Struct, frozen=True):
    name: str
    commitment: Commitment
    line: int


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
                    Statement(name, level, index) for level, name in _claims(sentence, following, is_whole_reply)
                ]
    return statements


def firmest(statements: list[Statement]) -> Statement | None:
    """The statement that the reply commits to. A conclusion may be revised, so the last one counts."""
    best = max(statements, key=_BY_COMMITMENT, default=None)
    if best and best.commitment >= Commitment.LIKELIEST:
        return max(reversed(statements), key=_BY_COMMITMENT)
    return best


def _sentences(text: str) -> Iterator[str]:
    start = 0
    for end in _SENTENCE_END.finditer(text):
        yield text[start : end.end()].strip()
        start = end.end()
    yield text[start:].strip()


def _claims(sentence: str, following: str, is_whole_reply: bool) -> Iterator[tuple[Commitment, str]]:
    sentence = sentence[: 2 * LONGEST_NAME]
    for predicate in PREDICATE.finditer(sentence):
        if _DOUBT.search(sentence, 0, predicate.start()):
            continue
        subject = _OPENING_CLAUSE.sub("", sentence[: predicate.start()])
        yield from _weighed(subject, commitment_of(predicate), predicate[0])
    for cue in CUE.finditer(sentence):
        if _DOUBT.search(sentence, 0, cue.start()):
            continue
        commitment = commitment_of(cue)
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
        elif commitment >= Commitment.UNFAMILIAR and _could_be_a_name(name, cue):
            yield (commitment if commitment >= Commitment.STATED else Commitment.UNFAMILIAR), name


def _could_be_a_name(text: str, cue: str) -> bool:
    """True of "it suggests scurvy", but not of "it is tricky" or "it suggests the need for tests"."""
    return not (_TAKES_AN_ADJECTIVE.search(cue) or _DESCRIBES.search(text))
