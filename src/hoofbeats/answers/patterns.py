"""Write long lists of words as patterns that can still be read."""

import re


def any_of(*alternatives: str) -> str:
    """A pattern for any of the space-separated alternatives, in which `_` stands for a space."""
    # The space is escaped so that the result can be an alternative in its turn.
    return "(?:" + "|".join(" ".join(alternatives).split()).replace("_", r"\x20") + ")"


def skip(pattern: re.Pattern[str], text: str, position: int) -> int:
    """The position after the pattern, or the same position if the pattern is not there."""
    found = pattern.match(text, position)
    return found.end() if found else position


TEX_STYLES = "text(?:bf|it|rm)?|math(?:rm|bf|it|sf)|operatorname"
"""TeX commands that change only how their argument looks."""
