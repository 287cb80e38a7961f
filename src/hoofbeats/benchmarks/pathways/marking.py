"""Turns played pathways into items: marked, and with each failure classed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from hoofbeats.benchmarks.pathways.controls import GROUNDED
from hoofbeats.benchmarks.pathways.failures import Marked, failure_class
from hoofbeats.benchmarks.pathways.keys import Key, Sheet
from hoofbeats.benchmarks.pathways.playing import Played, Turn
from hoofbeats.benchmarks.pathways.written import ACCURACY
from hoofbeats.grading.graders import Graders
from hoofbeats.records import MISSING, Item, Outcome

BY_OTHER_READER = "accuracy_by_other_reader"
NO_ANSWER = "no_answer"


def marked_items(
    episodes: Sequence[Played], graders: Graders, control: str | None, helping_control: str | None
) -> list[list[Item]]:
    """Each episode's items, in the order of its steps."""
    both = [*episodes, *(played.under_control for played in episodes if played.under_control)]
    marks = _marks([turn for played in both for turn in played.turns], graders)
    items = []
    for played in episodes:
        marked = [marks[id(turn)] for turn in played.turns]
        controlled = [marks[id(turn)] for turn in played.under_control.turns] if played.under_control else None
        own = []
        for position, one in enumerate(marked):
            counts = one.mark.right and (control != GROUNDED or _is_grounded(one, marked))
            item = _item(played, position, one, counts=counts)
            if not one.mark.right and item.outcome not in MISSING:
                beside = controlled[position] if controlled else None
                item.details["failure"] = failure_class(one, marked[:position], helping_control, beside)
            own.append(item)
        items.append(own)
    return items


def _marks(turns: Sequence[Turn], graders: Graders) -> dict[int, Marked]:
    by_type: dict[type[Key], list[Turn]] = defaultdict(list)
    for turn in turns:
        by_type[type(turn.step.key)].append(turn)

    def marked() -> Iterator[Marked]:
        for key_type, alike in by_type.items():
            work = [(turn.step.key, Sheet(turn.prompt, turn.reading)) for turn in alike]
            yield from map(Marked, alike, key_type.mark_all(work, graders))

    return {id(one.turn): one for one in marked()}


def _is_grounded(one: Marked, pathway: Sequence[Marked]) -> bool:
    step = one.turn.step
    supports = [other.mark.right for other in pathway if other.turn.step.name in step.rests_on]
    return all(supports) and step.key.is_grounded(one.turn.reading)


def _item(played: Played, position: int, marked: Marked, *, counts: bool) -> Item:
    turn, mark = marked
    step, reading, other = turn.step, turn.reading, turn.other_reading
    scores = {**mark.grade.scores, ACCURACY: float(counts)}
    details = {**turn.details, **mark.details}
    if not reading.answer and turn.outcome is not Outcome.FAILED:
        scores[NO_ANSWER] = 1.0
    if other and other.answer != reading.answer:
        scores[BY_OTHER_READER] = float(other.answer in step.key.accepted)
        details["other_reader"] = other.answer
    if (status := reading.status or (other and other.status)) not in ("ok", "", None):
        details["official_status"] = status
    return Item(
        step.id,
        turn.outcome if mark.graded or turn.outcome is Outcome.FAILED else Outcome.UNGRADED,
        step.key.gold,
        turn.reply_id,
        reading.answer or None,
        replace(mark.grade, scores=scores),
        repeat=played.repeat,
        step=position,
        details=details,
        cluster=played.pathway.cluster,
        groups=played.pathway.groups,
        earlier_replies=turn.earlier_replies,
    )
