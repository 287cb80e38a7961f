"""Find where a reply announces its answer, whatever kind of thing the answer is."""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from hoofbeats.answers.markup import strip_emphasis, strip_markup
from hoofbeats.answers.patterns import any_of


class Firmness(IntEnum):
    SUGGESTED = 0  # "this is consistent with"
    FAVOURED = 1  # "the most likely diagnosis is"
    STATED = 2  # "Answer:", "I choose", a box


class Marker(NamedTuple):
    firmness: Firmness
    end: int
    """Where the answer that it announces starts."""


_JSON_ANSWER = re.compile(
    r"""["'](?:(?:final|correct|best|selected|chosen)[ _]?)?"""
    r"""(?:answer|option|choice|letter|label|box|答案|选项)(?:[ _]?(?:letter|choice|number))?["'] ?: ?""",
    re.I,
)
_JSON_GROUNDS = re.compile(
    r'"(?:why|reason\w*|rationale|explanation|justification|analysis|thoughts?|basis)" ?: ?"(?:[^"\\]|\\.)*+"?',
    re.I,
)
_LINE_PREFIX = re.compile(r"^(?: |#+ |> |[-*+•] )+", re.M)
_SPACES = re.compile(r"  +")

_BEST = any_of(
    r"correct right best final (?:most|more)_(?:likely|probable|appropriate|accurate|plausible|suitable|fitting)",
    "likeliest closest preferred selected chosen my",
)
_OPTION = any_of("option choice letter number selection response pick guess")
_SETTING = r"(?: (?:here|therefore|then|(?:to|for|in|of|from|among|based on|given) [^.:\n]{1,120}?),?)??"
_IS = (
    r"(?: (?:is|(?:would|should|must|will|seems to|appears to|has to) be|remains)\b| ?[:=]| [-–—]+ | ?(?=\n))"
)
_CHOOSE = any_of("choose chose select(?:ed)? pick go(?:ing)?_(?:with|for) opt_for answer say vote_for")
_I = r"(?:i|we)(?:['’](?:d|ll|m)| (?:would|will|am|have to|must|therefore|still)){0,2}"
_CHINESE_IS = r"(?:应该|应当|应|就)?(?:[是为]|选择?| ?:)"
_MARKERS = {
    Firmness.STATED: (
        rf"\b(?:answer(?: (?:choice|option))?|ans|{_BEST} (?:{_OPTION}|one)){_SETTING}{_IS}|\b{_I} {_CHOOSE}\b"
        rf"|^(?:{_OPTION}|correction) ?:|^(?:final |correct )?answer(?= \(?\w\)?\.?$)"
        r"|\b(?:change|revise|switch) (?:my answer |it )?to\b"
        rf"|(?:答案|(?:正确|最佳|最终)的?(?:选项|选择))(?:{_CHINESE_IS}|\]|(?= ?[a-z\n]))|(?:[我应故]|因此|所以)(?:, )?选择?"
    ),
    Firmness.FAVOURED: (
        rf"\b(?:diagnosis|{_BEST} (?:\w+ ){{0,2}}?\w+){_SETTING}{_IS}|^(?:conclusion|most likely) ?:"
        r"|\b(?:on reflection|on second thoughts?|actually|wait)\b(?:[,:]| it['’]s| it is| no\b)+"
        rf"|\b{_I} (?:recommend|advise|favou?r|suspect|lean towards?)\b|^(?:choose|select)\b"
        rf"|(?:诊断|选项|方案|医嘱|决策|策略|处理|组合|的){_CHINESE_IS}|首选|选择|^选|推荐|[是为即](?=选项)"
    ),
    Firmness.SUGGESTED: (
        r"\b(?:consistent with|suggestive of|indicative of|suggests?|indicates?|points? to|likely ha(?:s|ve)"
        r"|(?:it|this|that)(?:['’]s| is| must be| would be)|i (?:think|believe|guess))\b"
        r"|\b(?:so|thus|hence|therefore|probably|likely|definitely)\b"
    ),
}
_MARKER = re.compile("|".join(f"(?P<{level.name}>{cue})" for level, cue in _MARKERS.items()), re.I | re.M)
# What comes before a marker in its sentence, when the writer does not stand by it.
_DISOWNED = re.compile(
    r"(?:(?:\bnot|n['’]t|\bcannot|\bnever)(?: (?:think|believe|say|sure|mean|certain|tell|know))?(?: that| if)?"
    r"|\b(?:incorrect|wrong|tempting|second|next|least|other|another|alternative|whether|example|thought)"
    r"|\b(?:might|may|could) (?:think|say|argue|assume)(?: that)?|\bwhy"
    r")[ -](?:the )?(?:correct |best )?$"
    r"|(?:^|[.!?\n] ?)(?:if(?! i ha)|unless|had|were|otherwise)\b[^.!?\n]*$|(?:不|错误的?|排除)$",
    re.I,
)
_LOOK_BACK = 120


def plain_text(reply: str) -> str:
    """A reply with no wrappers, bullets or headings, and with an answer given as JSON put into words."""
    if "{" in reply:
        reply = _JSON_ANSWER.sub("\nFinal answer: ", _JSON_GROUNDS.sub("", reply))
    return _SPACES.sub(" ", _LINE_PREFIX.sub("", strip_emphasis(strip_markup(reply)))).strip()


def find_markers(text: str) -> Iterator[Marker]:
    """The markers of a plain text in order, less those that it denies or only supposes."""
    for marker in _MARKER.finditer(text):
        if not _DISOWNED.search(text, max(0, marker.start() - _LOOK_BACK), marker.start()):
            yield Marker(Firmness[str(marker.lastgroup)], marker.end())
