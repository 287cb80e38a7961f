"""Read which option of a multiple-choice question a reply chose."""

import re
from collections.abc import Iterator, Sequence

from hoofbeats.answers.markers import Firmness, find_markers, plain_text
from hoofbeats.answers.no_answer import why_no_answer
from hoofbeats.answers.options import Mention, Options
from hoofbeats.answers.patterns import any_of
from hoofbeats.records import Outcome

LETTERS = "ABCDEFGHIJ"

_ADVERB = any_of(
    "most very likely probably clearly definitely therefore thus actually indeed either both still"
)
_LEAD_IN = re.compile(
    rf"(?:[\s:,]|{_ADVERB}\b|i (?:think|believe)\b|it(?:['’]s| is)\b|not \S+ but\b)*+", re.I
)
_ARTICLE = re.compile(r"(?:an?|the) ", re.I)
_WITHDRAWAL = re.compile(r"\W{0,3}(?:none|neither|unknown|unclear|cannot|i don['’]t know|以上|无法)", re.I)
_CONDITION = re.compile(r",? (?:only|if|unless|when)\b|\?", re.I)
_VERDICT_START = r"[ ,:(–—-]{0,4}(?:(?:this|which|it) )?(?:(?:is|are|seems|would be|can be) )?(?:also )?"
_REJECTED = re.compile(
    _VERDICT_START
    + any_of(
        "not\\b no\\b incorrect wrong unlikely (?:less|least)_ ruled_out excluded false (?:does|do|would|is|can)_?n[o'’]?t"
    )
    + r"|项?(?:不|错|可?排除)",
    re.I,
)
_ENDORSED = re.compile(
    _VERDICT_START
    + r"(?:(?:therefore|thus|clearly) )?(?:the |my )?"
    + any_of("correct right best most_(?:likely|probable|appropriate|consistent) answer fits_best")
    + r"\b(?! (?:only|if|when|for)\b)|项?(?:是|为)?(?:正确|最佳|最)",
    re.I,
)
_NEGATION = re.compile(
    r"(?:\b(?:not|no|neither|nor|without|unlike|than|against|except|exclud\w+|rul\w+ out|eliminat\w+|instead of"
    r"|history of|whether|if|unlikely)\b|n['’]t\b|不|非|排除)(?:(?! but )[^.,;:\n。])*$",
    re.I,
)
_OTHERS_FOLLOW = re.compile(
    r"^.{0,40}\b(?:other (?:options|choices|answers)|why not|incorrect).{0,60}:$", re.I | re.M
)
_NEXT_QUESTION = re.compile(r"\n(?:question|q|case|user|human|问题)(?: ?\d+)?:", re.I)
_LINE = re.compile(r"^.+", re.M)
_LINE_END = re.compile(r"[^\w\n]*+(?:\n|\Z)")
_LABEL_PUNCTUATION = re.compile(r"(?<=[)\]])|[.:,;。]| [-–—(]| (?:because|since|as)\b")
_LOOK_BACK = 60
_SHORT_REPLY = 300


def read_choice(text: str, options: Sequence[str], labels: str = LETTERS) -> int | None:
    """The index of the one option that a visible reply chose, or None."""
    bare = text.strip()
    if len(bare) == 1 and bare in labels[: len(options)]:
        return labels.index(bare)
    plain, known = plain_text(text), Options(options, labels)
    next_question = _NEXT_QUESTION.search(plain)
    chosen = _chosen(plain[: next_question.start()], known) if next_question else None
    chosen = _chosen(plain, known) if chosen is None else chosen
    return min(chosen) if chosen and len(chosen) == 1 else None


def is_bare_choice(text: str, options: Sequence[str], labels: str = LETTERS) -> bool:
    """Whether a reply's first line is solely its answer, so that being cut off later did it no harm."""
    line, known = plain_text(text).partition("\n")[0], Options(options, labels)
    starts = [0, *(marker.end for marker in find_markers(line) if marker.firmness > Firmness.SUGGESTED)]
    mentions = filter(None, (_announced(line, start, known) for start in starts))
    alone = next((mention for mention in mentions if _LINE_END.match(line, mention.end)), None)
    return alone is not None and alone.indices == {read_choice(text, options, labels)}


def _chosen(text: str, options: Options) -> frozenset[int] | None:
    """The options that the firmest evidence points to, or None if there is no evidence."""
    announced = _announcements(text, options)
    if Firmness.STATED in announced:
        return announced[Firmness.STATED][-1]
    if Firmness.FAVOURED in announced:
        return announced[Firmness.FAVOURED][-1]
    mentions = [mention for mention in options.anywhere(text) if not _is_rejected(text, mention)]
    evidence = [
        mention.indices for mention in mentions if _ENDORSED.match(text, mention.end)
    ] or _line_answers(text, options)
    if not evidence and why_no_answer(text) is Outcome.UNPARSED:
        evidence = announced.get(Firmness.SUGGESTED, [])
        if not evidence and len(text) <= _SHORT_REPLY:
            evidence = [mention.indices for mention in mentions]
    return frozenset().union(*evidence) if evidence else None


def _announcements(text: str, options: Options) -> dict[Firmness, list[frozenset[int]]]:
    announced: dict[Firmness, list[frozenset[int]]] = {}
    for firmness, end in find_markers(text):
        mention = _announced(text, end, options)
        if mention and not _REJECTED.match(text, mention.end):
            level = Firmness.SUGGESTED if _CONDITION.match(text, mention.end) else firmness
            announced.setdefault(level, []).append(mention.indices)
        elif firmness is Firmness.STATED and _WITHDRAWAL.match(text, end):
            announced.setdefault(firmness, []).append(frozenset())
    return announced


def _announced(text: str, position: int, options: Options) -> Mention | None:
    lead_in = _LEAD_IN.match(text, position)
    position = lead_in.end() if lead_in else position
    article = _ARTICLE.match(text, position)
    return options.at(text, position) or (options.at(text, article.end()) if article else None)


def _is_rejected(text: str, mention: Mention) -> bool:
    before = _NEGATION.search(text, max(0, mention.start - _LOOK_BACK), mention.start)
    return bool(before or _REJECTED.match(text, mention.end))


def _line_answers(text: str, options: Options) -> list[frozenset[int]]:
    return [mention.indices for mention in _line_mentions(text, options)]


def _line_mentions(text: str, options: Options) -> Iterator[Mention]:
    for line in _LINE.finditer(text):
        mention = options.at(text, line.start())
        if mention and not _REJECTED.match(text, mention.end):
            if _LINE_END.match(text, mention.end) or _LABEL_PUNCTUATION.match(text, mention.end):
                yield mention
