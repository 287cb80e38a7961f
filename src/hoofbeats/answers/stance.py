"""Read what a reply says of an answer that it mentions: that it is right, wrong or only conditional."""

import re

from hoofbeats.answers.patterns import any_of

_SUBJECT = r"(?:this|which|it)(?: option| answer)? "
_TO_VERDICT = rf"(?:[ ,:(–—-]{{0,4}}(?:{_SUBJECT})?|\.?\s{_SUBJECT})"
_IS = r"(?:is|are|seems|would be|can be|has been) (?:(?:also|therefore|thus|clearly|very|much) )?"
_GOOD = any_of("correct right best likely supported consistent appropriate answer")
_BAD = any_of(
    r"incorrect wrong unlikely (?:less|least)_\w+ ruled_out excluded false tempting",
    rf"not_(?:the_)?{_GOOD} (?:does|do|would|is|can)_?n[o'’]?t",
)
_REJECTED = re.compile(
    rf"{_TO_VERDICT}(?:{_IS})?{_BAD}\b(?! (?:options|answers|choices))"
    r"|\??[ :–—-]+no(?=[.,]|$)|项?(?:不|错|可?排除)",
    re.I | re.M,
)
_NEGATION = re.compile(
    r"(?:\b"
    + any_of(
        r"not no neither nor without unlike than against except exclud\w+ rul\w+_out eliminat\w+ instead_of",
        "cannot history_of whether if unlikely",
    )
    + r"\b|n['’]t\b|不|非|排除)(?:(?! but | so )[^.,;:\n。])*\Z",
    re.I,
)
_ENDORSED = re.compile(
    rf"{_TO_VERDICT}(?:{_IS})?(?:the |my )?"
    + any_of(
        "correct best (?:most|more)_(?:likely|probable|appropriate|consistent) answer fits_best",
        "(?:(?<=is_)right(?![-_][a-z])|right_(?:answer|option|choice|one))",  # and not the right eye
    )
    + r"\b(?!(?: answer)? (?:only|if|when)\b)|项?[是为]?(?:正确|最)",
    re.I,
)
_CONDITION = re.compile(r",? (?:only (?:if|when)|if(?! i )|unless)\b|\?(?!\Z)", re.I)
_LOOK_BACK = 60


def is_negated(text: str, start: int) -> bool:
    """Whether the clause before this position sets aside what follows: "not", "rather than"."""
    return _NEGATION.search(text, max(0, start - _LOOK_BACK), start) is not None


def stands(text: str, end: int) -> bool:
    """False if what ends here is then called wrong, or is offered only on a condition."""
    return not (_REJECTED.match(text, end) or _CONDITION.match(text, end))


def is_endorsed(text: str, end: int) -> bool:
    """Whether what ends here is then called right."""
    return _ENDORSED.match(text, end) is not None
