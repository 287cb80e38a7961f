"""Find where a reply announces its answer, whatever kind of thing the answer is."""

import re
from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from hoofbeats.answers.patterns import any_of, skip

_BEST = any_of(
    "correct right best final likeliest closest preferred selected chosen my",
    "(?:most|more)_(?:likely|probable|appropriate|accurate|plausible|suitable|fitting|consistent)",
)
_OPTION = any_of("option choice letter number selection response pick guess")
_SETTING = r"(?: (?:here|therefore|then|(?:to|for|in|of|from|among|based on|given|that) [^.:\n]{1,120}?),?)??"
_IS = any_of("is remains (?:should|must|will|seems_to|appears_to|has_to)_be")
_EQUALS = rf"""{_SETTING}(?: {_IS}\b|["']? ?[:=]|\]| [-–—]+ )"""
_WOULD_BE = rf"{_SETTING} would be\b"  # less firm than "is": it often speaks of some other case
_I = r"(?:i|we)(?:['’](?:d|ll|m)| (?:would|will|am|have to|must|therefore|still)){0,2}"
_CHOOSE = any_of("choose chose meant select(?:ed)? pick go(?:ing)?_(?:with|for) opt_for answer say vote_for")
_SECOND_THOUGHT = any_of("on_reflection on_second_thoughts? actually wait correction")
_SUGGESTS = any_of(
    "consistent_with (?:suggestive|indicative)_of suggests? indicates? points?_to correspond(?:s|ing)_to",
    "(?:patient|he|she|likely|probably)_has (?:it|this|that)(?:['’]s|_is|_must_be|_would_be)",
    "i_(?:think|believe|guess) so thus hence therefore probably likely definitely leaves leaving",
)
_CHINESE_IS = r"(?:应该|应当|应|就)?(?:[是为]|选择?| ?:)"
_ONE_LABEL = r"\(?(?-i:[A-Z0-9])\)?"


def _markers(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.I | re.M)


class Firmness(Enum):
    """How far a marker commits its writer, with the wording that does so."""

    STATED = _markers(
        rf"\b(?:(?:answer(?: choice| option)?|ans|{_BEST} (?:{_OPTION}|one)){_EQUALS}|{_I} {_CHOOSE}\b"
        rf"|(?:^answer|{_BEST} (?:answer|{_OPTION}))(?= {_ONE_LABEL}\.?$)"
        r"|(?:chang|revis|switch)(?:e|ing)? my (?:answer|choice) to\b"
        rf"|{_SECOND_THOUGHT}(?:[,:]| no\b){{1,4}}(?: it['’]s| it is|(?=\s{_ONE_LABEL}\.?$)))",
        rf"^(?:(?:{_OPTION}|correct) ?:|(?:\w+ ){{0,2}}answer ?$)",
        rf"(?:答案|(?:正确|最佳|最终)的?(?:选项|选择))(?:{_CHINESE_IS}|\]|(?= ?[a-z\n]))",
        r"(?:[我应故题]|因此|所以|综上)(?:, )?选择?",
    )
    FAVOURED = _markers(
        r"\b(?:most likely (?:has|have|suffering from|represents|due to|caused by)\b"
        r"|(?:most|best) (?:consistent with|explained by|fits|matches)\b"
        rf"|(?:diagnosis|answer|{_BEST} (?:\w+ ){{0,2}}?\w+)(?:{_EQUALS}|{_WOULD_BE})"
        rf"|{_I} (?:recommend|suggest|advise|favou?r|suspect|lean towards?)\b)",
        r"^(?:(?:conclusion|most likely) ?:|(?:\w+ ){0,2}diagnosis ?$|(?:choose|select)\b)",
        rf"(?:诊断|选项|方案|医嘱|决策|策略|处理|组合|认为|的){_CHINESE_IS}",
        r"(?:^|(?<=, ))选(?!项)择?|首选|选择|推荐|[是为即](?=选项)",
    )
    SUGGESTED = _markers(
        rf"\b{_SUGGESTS}\b",
        rf"\b(?:is|be)(?= (?:option |choice |{_ONE_LABEL}(?:[.,:]|$| or )))",
        rf"(?:[.:>→]|^(?:sure|ok|okay|yes|well)[,!])(?= {_ONE_LABEL}\.?\Z)",
    )


class Marker(NamedTuple):
    start: int
    answer_start: int


_ADVERB = any_of("most very likely probably clearly definitely therefore thus actually indeed either both still")
_FILLER = any_of(_ADVERB, r"i_think i_believe it_is it['’]s not_[^.,\n]{1,60},?_but final_answer")
_LEAD_IN = re.compile(rf"(?:[\s:,]++|{_FILLER}\b){{1,8}}", re.I)

# What comes before a marker when the writer denies it, reports it or only supposes it.
_THE_BEST = r"(?: that| if)? (?:the )?(?:correct |best |right )?"
_CLAIM = any_of("think believe say sure mean certain tell know argue assume")
_ANOTHER = any_of("incorrect wrong tempting second least less other another alternative differential whether")
_DISOWNED = re.compile(
    rf"(?:(?:\bnot|n['’]t|\bcannot|\bnever)(?: {_CLAIM})?|\b(?:might|may|could) {_CLAIM}|\bthought)"
    rf"{_THE_BEST}\Z"
    rf"|\b{_ANOTHER}[ -](?:the )?(?:(?:most )?\w+ )?\Z"
    r"|(?:^|[.!?\n] ?)(?:if(?! i )|unless|had|were|otherwise)\b[^.!?\n]*\Z"
    r"|(?:不|错误的?|排除)\Z",
    re.I,
)
_LOOK_BACK = 120


def find_markers(text: str, firmness: Firmness) -> Iterator[Marker]:
    """The markers of a plain text that its writer stands by, in order."""
    for found in firmness.value.finditer(text):
        if not _DISOWNED.search(text, max(0, found.start() - _LOOK_BACK), found.start()):
            yield Marker(found.start(), skip(_LEAD_IN, text, found.end()))
