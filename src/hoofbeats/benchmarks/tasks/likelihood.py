"""The model never sees the options: each is scored as a continuation of the case."""

from collections.abc import Sequence

from msgspec.structs import replace

from hoofbeats.benchmarks.base import Unavailable
from hoofbeats.benchmarks.tally import Tally
from hoofbeats.benchmarks.tasks.single_case import NO_IMAGES
from hoofbeats.benchmarks.tasks.with_options import WithOptions, is_right
from hoofbeats.benchmarks.visible import Visible
from hoofbeats.grading.graders import Graders
from hoofbeats.models import Ability
from hoofbeats.models.baselines import Priors
from hoofbeats.records import Case, Episode, Grade, Item, Likelihood, Outcome

NEAR_TIE = 0.01
"""A gap in log-probability that rounding on other hardware could close."""


class OptionLikelihood(WithOptions):
    """`acc` takes the likeliest option; `acc_norm` first divides by each option's length in characters."""

    featured = ("acc", "acc_norm")
    needs = frozenset({Ability.LIKELIHOOD})
    baselines = ("random", "blind")
    keeps_published_order = True

    def prompt_name(self) -> str:
        return "likelihood"

    def prepare(self, graders: Graders) -> None:
        if self.shows_images:
            raise Unavailable(f"{self.title} cannot show images. Add --control {NO_IMAGES} to score the text alone.")

    def priors(self) -> Priors:
        return Priors((), str(self.commonest_position()))

    def ask(self, case: Case, repeat: int) -> Episode[list[Item]]:
        contexts = tuple(self.template.fill(case=text) for text in self.shown(case))
        (reply,) = yield [Likelihood(contexts, tuple(f" {option}" for option in case.options))]
        items = []
        for part, step in enumerate(self.setup.reveal):
            item = replace(self.blank_item(case, reply, step, repeat), part=part)
            logliks = reply.logliks[part] if reply.logliks else None
            unscored = Visible.of(reply).ended or Outcome.TOO_LONG
            items.append(_graded(item, case, logliks) if logliks else replace(item, outcome=unscored))
        return items

    def notes(self, tally: Tally, graders: Graders) -> list[str]:
        ties = int(tally.total("near_tie"))
        return [f"In {ties} of the cases the two likeliest options are within {NEAR_TIE} of a tie."] if ties else []


def _graded(item: Item, case: Case, logliks: Sequence[float]) -> Item:
    per_character = [total / max(1, len(option)) for total, option in zip(logliks, case.options, strict=True)]
    likeliest = logliks.index(max(logliks))
    second, first = sorted(logliks)[-2:]
    scores = {
        "acc": is_right(case, likeliest),
        "acc_norm": is_right(case, per_character.index(max(per_character))),
        "near_tie": first - second < NEAR_TIE,
    }
    grade = Grade({name: 1.0 for name, met in scores.items() if met})
    return replace(item, outcome=Outcome.ANSWERED, answer=case.options[likeliest], grade=grade)
