"""The part of a reply in which an answer may be looked for."""

from typing import NamedTuple

from hoofbeats.answers.no_answer import why_no_answer
from hoofbeats.answers.reasoning import split_reasoning
from hoofbeats.records import Finish, Outcome, Reply

NO_REPLY = Reply(finish=Finish.FAILED)


class Visible(NamedTuple):
    text: str
    """Without reasoning; empty where the call gave nothing to read."""
    ended: Outcome | None
    """Why the reply is not whole, if it is not."""

    @classmethod
    def of(cls, reply: Reply) -> "Visible":
        if reply.finish not in (Finish.STOP, Finish.LENGTH):
            return cls("", Outcome(reply.finish.value))
        text, _, unfinished = split_reasoning(reply.text)
        return cls(text, Outcome.TRUNCATED if unfinished or reply.finish is Finish.LENGTH else None)

    def outcome(self, *, answered: bool) -> Outcome:
        return Outcome.ANSWERED if answered else self.ended or why_no_answer(self.text)
