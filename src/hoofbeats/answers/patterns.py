"""Write long lists of words as patterns that can still be read."""


def any_of(*alternatives: str) -> str:
    """A pattern for any of the space-separated alternatives, in which `_` stands for a space."""
    # The space is escaped so that the result can be an alternative in its turn.
    return "(?:" + "|".join(" ".join(alternatives).split()).replace("_", r"\x20") + ")"
