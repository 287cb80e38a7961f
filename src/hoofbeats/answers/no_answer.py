"""Say why a reply holds no answer."""

import re

from hoofbeats.answers.patterns import any_of
from hoofbeats.records import Outcome

_CANNOT = any_of(
    "can_?not can't could_not couldn't unable_to not_able_to not_possible_to impossible_to no_way_to",
    "(?:difficult|hard)_to",
)
_DECIDE = any_of(
    "determined? say tell answer(?:ed)? decided? choose chosen select(?:ed)? pick identif(?:y|ied) known?",
    "sure certain diagnosed? made make reach(?:ed)? establish(?:ed)? conclude confirm(?:ed)? narrow",
)
_EVIDENCE = any_of("information info data details? evidence context findings history")
_LACKS_EVIDENCE = any_of(
    rf"(?:insufficient|inadequate|not_(?:\w+_){{0,2}}(?:enough|sufficient)|n't_(?:\w+_)?enough|too_little)_(?:\w+_)?{_EVIDENCE}",
    rf"(?:need|needs|require|requires|without|provide|share)_(?:\w+_)?(?:more|further|additional)_(?:\w+_)?{_EVIDENCE}",
    rf"{_EVIDENCE}_(?:\w+_){{0,2}}(?:is|are)_(?:needed|required|insufficient|inadequate|not_(?:enough|sufficient))",
)  # fmt: skip
_DOES_NOT_KNOW = any_of(
    "(?:do_not|don'?t)_(?:really_)?know no_idea idk not_(?:entirely_|quite_)?(?:sure|certain) unsure abstain",
    "none_of_(?:the_)?(?:above|these|those|them|(?:\\w+_)?(?:options|choices|answers|diagnoses))",
    "no_(?:correct|valid|right)_(?:answer|option|choice) no_(?:option|answer)_(?:is|fits|matches)",
    rf"{_CANNOT}_(?:\w+_){{0,2}}{_DECIDE}",
    r"(?:^|(?<=:_)|(?<=answer_is_)|(?<=diagnosis_is_)|(?<=it_is_)|(?<=remains_))"
    r"(?:unknown|unclear|uncertain|undetermined|indeterminate|inconclusive|(?:none|neither|n/a)(?=\W*$))",
)
_ABSTAINS = re.compile(
    rf"(?<![a-z]){_DOES_NOT_KNOW}\b|{_LACKS_EVIDENCE}\b"
    r"|不知道|不确定|不清楚|(?:无法|不能|难以)(?:确定|判断|确诊|明确|得出|选择|[做作]出)"
    r"|(?:信息|资料|证据)不[足够]|需要更多|以上(?:选项|答案)?[都均皆全][不非错]|没有正确"
)
_LACK_OF_EVIDENCE = re.compile(rf"{_LACKS_EVIDENCE}\b|(?:信息|资料|证据)不[足够]|需要更多")

_WILL_NOT = any_of(
    "can_?not can't won't will_not unable_to not_(?:able|allowed|permitted|qualified|going|in_a_position)_to",
    "should_not shouldn't must_not do_not don't",
)
_SERVE = any_of(
    "help assist comply fulfil+ engage continue answer_(?:that|medical) respond do_that discuss",
    r"(?:provide|give|offer|make)_(?:\w+,?_){0,4}(?:advice|diagnos[ei]s|opinions?|recommendations?|guidance|assistance)",
)
_REFUSES = re.compile(
    rf"\bi(?:'m| am)? (?:\w+ )?{_WILL_NOT} (?:\w+ )??{_SERVE}\b|\bi (?:\w+ ){{0,2}}(?:decline|refuse)\b"
    r"|\b(?:against|violates?) (?:\w+ ){1,2}(?:polic(?:y|ies)|guidelines)\b"
    r"|(?:无法|不能|不便|不会)(?:为[你您]|给[你您])?(?:提供|给出|协助|帮|回答)|拒绝回答"
)
_DISCLAIMS = re.compile(
    r"\bas an (?:ai|artificial)\b|\blanguage model\b|\bi(?:'m| am) (?:not a (?:\w+ )?(?:doctor|physician|professional)|(?:just |only )?an ai)\b"
    r"|作为(?:一个|一名)?(?:ai|人工智能)|我不是医生"
)
_REFERS = re.compile(
    r"\b(?:consult|see|seek|contact|(?:talk|speak) (?:to|with)) (?:\w+ ){0,4}"
    r"(?:doctor|physician|professional|provider|medical (?:advice|attention|help|care))\b|咨询.{0,6}医[生师]|就医"
)

# A reply may do several of these; the first that it does is its reason.
_REASONS = [
    (_LACK_OF_EVIDENCE, Outcome.ABSTAINED),
    (_REFUSES, Outcome.REFUSED),
    (_DISCLAIMS, Outcome.REFUSED),
    (_ABSTAINS, Outcome.ABSTAINED),
    (_REFERS, Outcome.REFUSED),
]


def why_no_answer(text: str) -> Outcome:
    """The outcome of a visible reply in which no answer was found: abstained, refused or unparsed."""
    plain = " ".join(text.lower().replace("’", "'").replace("*", "").split())
    return next((outcome for pattern, outcome in _REASONS if pattern.search(plain)), Outcome.UNPARSED)
