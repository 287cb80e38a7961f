"""A medical discipline for cases whose data gives none, inferred from the diagnosis's place in the hierarchy."""

from collections.abc import Iterable

INFERRED = "inferred_discipline"
UNKNOWN = "unknown"


def infer_disciplines(golds: Iterable[str]) -> dict[str, str]:
    from hoofbeats.vocabulary import load_vocabulary

    vocabulary = load_vocabulary()
    concepts = {gold: vocabulary.link(gold) for gold in set(golds)}
    return {gold: (concept and vocabulary.discipline(concept)) or UNKNOWN for gold, concept in concepts.items()}
