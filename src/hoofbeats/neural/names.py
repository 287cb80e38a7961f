"""Finds people's names with a token-classification model."""

from collections.abc import Callable

from hoofbeats.errors import InputError
from hoofbeats.neural.checkpoints import find_checkpoint, require_local_extra

_PEOPLE = ("PER", "PERSON", "NAME", "PATIENT", "STAFF", "DOCTOR", "HCW")


def load_name_finder(name: str) -> Callable[[str], list[tuple[int, int]]]:
    require_local_extra("--name-model")
    from transformers import pipeline

    from hoofbeats.neural.configs import load_config

    checkpoint = find_checkpoint(name)
    if not any(label.rpartition("-")[2].upper() in _PEOPLE for label in load_config(checkpoint).id2label.values()):
        raise InputError(f"--name-model {name} has no label for people. Name a model such as dslim/bert-base-NER.")
    tag = pipeline(
        "token-classification",
        checkpoint.source,
        revision=checkpoint.commit,
        aggregation_strategy="first",
        trust_remote_code=False,
    )
    return lambda text: [
        (int(one["start"]), int(one["end"])) for one in tag(text) if str(one["entity_group"]).upper() in _PEOPLE
    ]
