"""Sends requests with all their images, and thins the images only where a model says that they are too many."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import PurePath
from typing import NamedTuple

from msgspec.structs import replace

from hoofbeats.records import Episode, Finish, Generate, Image, Reply

_PLANES = ("axial", "coronal")
_FEWEST_PER_PLANE = 2
_COUNT = re.compile(r"([共前后])( ?)\d+(?= ?张)")


class Exchange(NamedTuple):
    reply: Reply
    thinned: dict[str, int] | None


def exchange(requests: Sequence[Generate]) -> Episode[list[Exchange]]:
    counts = [len(request.messages[0].images) for request in requests]
    exchanges = [Exchange(reply, None) for reply in (yield list(requests))]
    while limits := {
        at: reply.image_limit
        for at, (reply, thinned) in enumerate(exchanges)
        if reply.finish is Finish.TOO_LONG
        and reply.image_limit
        and reply.image_limit < (thinned["to"] if thinned else counts[at])
    }:
        replies = yield [_thinned_request(requests[at], limit) for at, limit in limits.items()]
        for (at, limit), reply in zip(limits.items(), replies, strict=True):
            exchanges[at] = Exchange(reply, {"from": counts[at], "to": limit})
    return exchanges


def thinned(images: Sequence[Image], limit: int) -> tuple[Image, ...]:
    """NPCBench's rule: each plane keeps its share, and at least two, at even intervals from first to last."""
    axial = _count_planes(images)["axial"]
    coronal = len(images) - axial
    if limit < len(_PLANES) or list(map(_plane, images)) != ["axial"] * axial + ["coronal"] * coronal:
        return _spread(images, limit)
    fewest = min(_FEWEST_PER_PLANE, limit // 2)
    share = max(_half_up(limit * axial, len(images)), min(fewest, axial), limit - coronal)
    share = min(share, axial, limit - min(fewest, coronal))
    return _spread(images[:axial], share) + _spread(images[axial:], limit - share)


def recounted(text: str, images: Sequence[Image]) -> str:
    """A staging prompt says how many images there are in all, and in each plane."""
    planes = _count_planes(images)
    if images and planes.keys().isdisjoint(_PLANES):
        return text
    counts = {"共": len(images), "前": planes["axial"], "后": planes["coronal"]}
    return _COUNT.sub(lambda found: f"{found[1]}{found[2]}{counts[found[1]]}", text)


def _thinned_request(request: Generate, limit: int) -> Generate:
    (message,) = request.messages
    images = thinned(message.images, limit)
    return replace(request, messages=(replace(message, text=recounted(message.text, images), images=images),))


def _spread(images: Sequence[Image], count: int) -> tuple[Image, ...]:
    last = len(images) - 1
    if count == 1:
        return (images[last // 2],)
    return tuple(images[_half_up(index * last, count - 1)] for index in range(count))


def _half_up(numerator: int, denominator: int) -> int:
    return (2 * numerator + denominator) // (2 * denominator)


def _plane(image: Image) -> str:
    return PurePath(image.path).name.partition("_")[0]


def _count_planes(images: Sequence[Image]) -> Counter[str]:
    return Counter(map(_plane, images))
