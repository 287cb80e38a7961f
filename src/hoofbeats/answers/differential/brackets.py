"""Find punctuation and words that lie outside brackets."""

import re
from collections.abc import Iterator

_BRACKETED = re.compile(r"\((?:[^()]|\([^()]*\))*+\)|\[[^\[\]]*\]")


def outside_brackets(pattern: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    """The pattern's matches, less those that start inside brackets, as the `;` of `t(9;22)` does."""
    spans = _BRACKETED.finditer(text)
    start = end = 0
    for match in pattern.finditer(text):
        while end <= match.start() and (span := next(spans, None)):
            start, end = span.span()
        if not start < match.start() < end:
            yield match
