"""Splits a story into sentences that join to the same text."""

import re

_END = re.compile(r"""(?<=[.!?])["”)]?[ \t]+(?=["“(]?[A-Z0-9])|\n+""")
_NOT_AN_END = re.compile(r"(?:\b(?:Figs?|Dr|Mrs?|Ms|Prof|St|No|vs|approx|e\.g|i\.e|et al|ref)|(?<![\w/°%])[A-Z])\.\Z")


def sentences(text: str) -> list[str]:
    ends = [
        end.end()
        for end in _END.finditer(text)
        if "\n" in end[0] or not _NOT_AN_END.search(text, max(0, end.start() - 8), end.start())
    ]
    return [text[start:end] for start, end in zip([0, *ends], [*ends, len(text)], strict=True) if start < end]
