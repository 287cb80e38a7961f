"""Where a context ends and its continuations begin, in tokens."""

from collections.abc import Sequence


def shared_length(*sequences: Sequence[object]) -> int:
    """How many tokens a context shares with itself followed by each continuation.

    Scoring starts there. Where one token spans the join for any option, the start moves back for all of them,
    so every option is scored on the same stretch of context and none is left without tokens.
    """
    for position, tokens in enumerate(zip(*sequences, strict=False)):
        if tokens.count(tokens[0]) != len(tokens):
            return position
    return min(map(len, sequences))
