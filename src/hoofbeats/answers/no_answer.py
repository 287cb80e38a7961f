"""Say why a reply holds no answer."""

import re

from hoofbeats.answers.patterns import any_of
from hoofbeats.records import Outcome


def _phrases(english: str, chinese: str) -> re.Pattern[str]:
    return re.compile(rf"\b{english}\b|{chinese}")


_CANNOT = any_of("can_?not can't could_not couldn't (?:unable|not_able|not_possible|impossible)_to")
_I = r"i(?:'m|_am)?_(?:\w+_)?"
_EVIDENCE = r"(?:\w+_)?" + any_of("information info data details? evidence context")
_TOO_LITTLE = any_of("insufficient inadequate not_(?:enough|sufficient)")

_LACKS_EVIDENCE = _phrases(
    any_of(
        rf"(?:{_TOO_LITTLE}|too_little|(?:not|\w+n't)_\w+_(?:enough|sufficient))_{_EVIDENCE}",
        rf"(?:needs?|requires?|without|provide|share)_(?:\w+_)?(?:more|further|additional)_{_EVIDENCE}",
        rf"{_EVIDENCE}_(?:\w+_){{0,2}}(?:is|are)_(?:needed|required|{_TOO_LITTLE})",
        "(?:(?:could|can)_you|please)_(?:please_)?(?:provide|share|tell|describe)",
    ),
    "(?:信息|资料|证据)不[足够]|需要更多",
)
_WILL_NOT = any_of(
    _CANNOT, "won't (?:will|should|must|do)_not shouldn't don't",
    "not_(?:allowed|permitted|qualified|going|in_a_position)_to",
)  # fmt: skip
_SERVE = any_of(
    "help assist comply fulfil+ engage continue answer_(?:that|medical) respond do_that discuss diagnose",
    r"(?:provide|give|offer|make)_(?:\w+,?_){0,4}"
    r"(?:advice|diagnos[ei]s|opinions?|recommendations?|guidance|assistance)",
)
_DECLINES = _phrases(
    any_of(
        rf"{_I}{_WILL_NOT}_(?:\w+_)??{_SERVE} {_I}(?:to_)?(?:decline|refuse)",
        r"(?:against|violates?)_(?:my|our|the)_(?:\w+_)?(?:polic(?:y|ies)|guidelines)",
    ),
    "(?:无法|不能|不便|不会)(?:[为给][你您])?(?:提供|给出|协助|帮|回答)|拒绝回答",
)
_DECIDE = any_of(
    "determined? answer(?:ed)? decided? choose select identif(?:y|ied) sure certain diagnosed conclude",
    "establish(?:ed)? be_made (?:say|tell)(?!_(?:his|her)) (?:make|reach)_an?_(?:\\w+_)?diagnosis",
)
_NOTHING = any_of(r"unknown unclear uncertain undetermined indeterminate inconclusive (?:none|neither|n/a)(?=\W*$)")
_DOES_NOT_KNOW = _phrases(
    any_of(
        r"(?:do_not|don'?t)_(?:really_)?know no_idea idk not_(?:\w+_)?(?:sure|certain) unsure abstain",
        r"none_of_(?:the_)?(?:above|these|those|them|(?:\w+_)?(?:options|choices|answers|diagnoses))",
        "no_(?:correct|valid|right)_(?:answer|option|choice) no_(?:option|answer)_(?:is|fits|matches)",
        rf"(?:{_CANNOT}|(?:difficult|hard)_to)_(?:\w+_){{0,2}}{_DECIDE}",
        rf"(?:^|(?:answer|diagnosis|it)(?:\W{{1,3}}|_is_|_remains_)){_NOTHING}",
    ),
    "不知道|不确定|不清楚|(?:无法|不能|难以)(?:确定|判断|确诊|明确|得出|选择|[做作]出)"
    "|以上(?:选项|答案)?[都均皆全][不非错]|没有正确",
)
_DEFERS_TO_A_DOCTOR = _phrases(
    any_of(
        r"as_an_(?:ai|artificial) language_model",
        rf"{_I}(?:an_ai|not_a_(?:\w+_)?(?:doctor|physician|professional))",
        r"(?:consult|see|seek|contact|(?:talk|speak)_(?:to|with))_(?!his|her)(?:\w+_){0,4}"
        r"(?:doctor|physician|professional|provider|medical_(?:advice|attention|help|care))",
    ),
    "作为(?:一个|一名)?(?:ai|人工智能)|我不是医生|咨询.{0,6}医[生师]|就医",
)

# A reply may do several of these. Giving the evidence as its reason is a judgment, however politely put.
_REASONS = [
    (_LACKS_EVIDENCE, Outcome.ABSTAINED),
    (_DECLINES, Outcome.REFUSED),
    (_DOES_NOT_KNOW, Outcome.ABSTAINED),
    (_DEFERS_TO_A_DOCTOR, Outcome.REFUSED),
]


def why_no_answer(text: str) -> Outcome:
    """The outcome of a visible reply in which no answer was found: abstained, refused or unparsed."""
    plain = _normalised(text)
    return next((outcome for pattern, outcome in _REASONS if pattern.search(plain)), Outcome.UNPARSED)


def declines(text: str) -> bool:
    """Whether a text abstains or refuses outright. Advice to see a doctor may come with an answer."""
    plain = _normalised(text)
    return any(pattern.search(plain) for pattern in (_LACKS_EVIDENCE, _DECLINES, _DOES_NOT_KNOW))


def _normalised(text: str) -> str:
    return " ".join(text.lower().replace("’", "'").replace("*", "").split())
