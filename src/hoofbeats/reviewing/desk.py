"""Where each rater stands: their queue, their labels, and the disagreements that wait for the adjudicator."""

from collections import defaultdict
from typing import Any

from hoofbeats.records import Image
from hoofbeats.reviewing.forms import form_for
from hoofbeats.study.labels import LabelBook
from hoofbeats.study.subjects import Label, Opinions, Rater, Role


class Desk:
    """It is kept in memory and follows the study, so that showing an item never waits for a writer."""

    def __init__(self, book: LabelBook) -> None:
        self._book = book
        self.team = book.sample.team()
        self.subjects = {subject.id: subject for subject in book.sample.drawn()}
        self._queues = {rater: book.sample.queue(rater.name) for rater in self.team.values()}
        self._standing: dict[Rater, dict[str, Label]] = defaultdict(dict)
        self._seen = 0
        self.catch_up()

    def catch_up(self) -> None:
        for label in self._book.history(self._seen):
            self._seen = label.id
            self._standing[label.rater].pop(label.subject, None)
            if label.marking and label.subject in self.subjects:
                self._standing[label.rater][label.subject] = label

    def queue(self, rater: Rater) -> list[str]:
        if rater.role is Role.RATER:
            return self._queues[rater]
        opinions = Opinions.gather(self.subjects, [label for own in self._standing.values() for label in own.values()])
        return [name for name in self.subjects if name in opinions and opinions[name].disputed]

    def labels_of(self, rater: Rater) -> dict[str, Label]:
        """By subject, the latest last."""
        return self._standing[rater]

    def images(self, subject: str) -> list[Image]:
        return [image for message in self.subjects[subject].messages for image in message.images]

    def screen(self, rater: Rater, subject: str | None = None) -> dict[str, Any]:
        """Their first item without a label, unless another is named."""
        queue, own = self.queue(rater), self._standing[rater]
        subject = subject or next((name for name in queue if name not in own), None)
        progress = {
            "rater": rater.name,
            "done": sum(name in own for name in queue),
            "total": len(queue),
            "canUndo": bool(own),
        }
        if subject is None:
            return progress | {"isAdjudicator": rater.role is Role.ADJUDICATOR}
        form = form_for(self.subjects[subject])
        item = {"id": subject, **form._asdict(), "images": len(self.images(subject))}
        if rater.role is Role.ADJUDICATOR:
            others = (
                labels[subject] for other, labels in self._standing.items() if other != rater and subject in labels
            )
            item["others"] = [label.marking for label in others]
        return progress | {"item": item}
