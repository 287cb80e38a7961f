"""What the grader says about one pair."""

from enum import StrEnum

import msgspec


class Relation(StrEnum):
    """Of the prediction to the gold."""

    SAME = "same"
    BROADER = "broader"
    TOO_BROAD = "too_broad"
    NARROWER = "narrower"
    DIFFERENT = "different"


_SCORES = {Relation.SAME: 2, Relation.BROADER: 1}


class Verdict(msgspec.Struct, frozen=True, gc=False):
    relation: Relation
    certain: bool
    reason: str

    @property
    def score(self) -> int:
        """RareArena's scale: 2 for the same disease, 1 for its family, otherwise 0."""
        return _SCORES.get(self.relation, 0)

    @property
    def is_match(self) -> bool:
        """Whether the prediction is the gold, its family or a subtype of it."""
        return self.relation in (Relation.SAME, Relation.BROADER, Relation.NARROWER)

    def doubted(self, doubt: str) -> "Verdict":
        """This verdict, made uncertain if there is a doubt."""
        if not doubt or not self.certain:
            return self
        return Verdict(self.relation, False, f"{self.reason}, but {doubt}")
