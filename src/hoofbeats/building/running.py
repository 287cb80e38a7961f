"""`build`: one pipeline from sources to a benchmark, with the two papers' recipes as presets."""

import itertools
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from datetime import date
from pathlib import Path
from typing import NamedTuple

from hoofbeats import __version__
from hoofbeats.benchmarks.base import Source
from hoofbeats.benchmarks.cupcase import CupCase
from hoofbeats.benchmarks.options import is_real_diagnosis
from hoofbeats.benchmarks.setup import Setup
from hoofbeats.building import questions
from hoofbeats.building.drafts import Draft, Exclusion, Stage
from hoofbeats.building.finishing import finish
from hoofbeats.building.outputs import MANIFEST, BuiltSet, Manifest, check_place, read_built, write_built
from hoofbeats.building.pmc import NOT_FETCHED
from hoofbeats.building.similarity import choose_encoder
from hoofbeats.building.sources import read_source
from hoofbeats.building.summary import Built
from hoofbeats.engine import Engine, Progress
from hoofbeats.errors import InputError
from hoofbeats.evaluation.orders import listed
from hoofbeats.evaluation.privacy import check_destination
from hoofbeats.grading.judge import Judge
from hoofbeats.models import ModelLike, make_backend
from hoofbeats.neural.cluster import Cluster
from hoofbeats.study import DEFAULT_FOLDER, Study
from hoofbeats.vocabulary import load_vocabulary


class Preset(NamedTuple):
    filters: bool = False
    rephrases: bool = False
    with_tests: bool = True
    """Whether a case runs up to its diagnosis, or stops before the confirming tests."""
    papers_distractors: bool = False


PRESETS = {
    "fair": Preset(),
    "cupcase": Preset(papers_distractors=True),
    "rarearena": Preset(filters=True, rephrases=True, with_tests=False),
}


def build(
    sources: str | Path | Sequence[str | Path],
    out: str | Path,
    *,
    model: ModelLike | None = None,
    preset: str = "fair",
    filter: bool = False,
    rephrase: bool = False,
    data: str | Path | None = None,
    columns: Mapping[str, str] | None = None,
    since: str | None = None,
    until: str | None = None,
    limit: int | None = None,
    encoder: str | None = None,
    name_model: str | None = None,
    seed: int = 0,
    concurrency: int | None = None,
    api_key_env: str | None = None,
    allow_host: str | Sequence[str] = (),
    budget: float | None = None,
    ray: str | None = None,
    study: str | Path = DEFAULT_FOLDER,
    quiet: bool = False,
) -> Built:
    """Build a benchmark in the folder `out`. The options are those of `hoofbeats build`."""
    if preset not in PRESETS or (rephrase and not model) or (limit is not None and limit < 1):
        raise InputError(
            f"--preset takes one of {', '.join(PRESETS)}; --rephrase needs a --model; --limit is 1 or more."
        )
    recipe, folder, names, progress = PRESETS[preset], Path(out), list(map(str, listed(sources))), Progress(quiet=quiet)
    recipe = recipe._replace(filters=recipe.filters or filter, rephrases=bool(model) and (recipe.rephrases or rephrase))
    check_place(folder)
    backend = make_backend(model, concurrency=concurrency, api_key_env=api_key_env) if model else None
    is_redraw = names == ["cupcase"] and not Path("cupcase").exists()
    every = (
        _cupcase(data)
        if is_redraw
        else (one for name in names for one in read_source(name, columns or {}, since, until))
    )
    found = list(itertools.islice(every, limit))
    drafts, excluded = (
        [one for one in found if isinstance(one, Draft)],
        [one for one in found if isinstance(one, Exclusion)],
    )
    is_private = any(draft.private for draft in drafts)
    redactions: dict[str, int] = {}
    with ExitStack() as stack:
        # Only the public lists of names go to a cluster.
        similarity = choose_encoder(encoder, progress, stack.enter_context(Cluster(ray)) if ray else None)
        asker, cost = None, None
        if backend and not is_redraw:
            check_destination(Source("", {}, is_private), backend, listed(allow_host))
            opened = stack.enter_context(Study(study, create=True))
            asker, cost = Judge(backend, Engine(opened, progress, budget=budget)), -opened.replies.spent()
        if not is_redraw:
            from hoofbeats.building.pipeline import Pipeline
            from hoofbeats.building.redaction import Redactor

            pipeline = Pipeline(Redactor(name_model), asker, recipe.filters, recipe.rephrases)
            drafts, redactions = pipeline.run(drafts), dict(pipeline.redactor.counts.most_common())
            excluded += pipeline.excluded
            cost = None if cost is None else cost + opened.replies.spent() or None
        cases = (
            finish(drafts, similarity, as_in_paper=recipe.papers_distractors, with_tests=recipe.with_tests, seed=seed)
            if drafts
            else []
        )
    settings = {
        "preset": preset,
        **recipe._asdict(),
        "seed": seed,
        "encoder": similarity.identity,
        "vocabulary": load_vocabulary().version,
    }
    settings |= {"model": backend.label, "prompts": questions.VERSION} if backend and asker else {}
    manifest = Manifest(
        version=__version__,
        made=date.today().isoformat(),
        private=is_private,
        settings=settings,
        redactions=redactions,
        cost=cost,
    )
    built = BuiltSet(
        manifest, cases, excluded, {case.id: draft.text for case, draft in zip(cases, drafts, strict=True)}
    )
    _keep_verdicts(folder, built)
    write_built(folder, built)
    reasons = Counter(
        exclusion.reason.split(" of ")[0] if exclusion.stage is Stage.DISTINCT else exclusion.reason
        for exclusion in built.every_exclusion
    )
    return Built(
        out=str(out),
        cases=len(built.standing),
        flow=built.flow,
        reasons=dict(reasons.most_common()),
        redactions=redactions,
        without_distractors=sum(not case.distractors for case in built.standing),
        cost=cost,
        complete=not any(reason.startswith((questions.NO_REPLY, NOT_FETCHED)) for reason in reasons),
    )


def _cupcase(data: str | Path | None) -> Iterator[Draft | Exclusion]:
    """Its cases stay as published."""
    for case in CupCase(Setup.checked(data=data)).cases:
        draft = Draft(
            id=case.id,
            source=f"cupcase:{case.id}",
            text=case.text,
            diagnosis=case.gold,
            screening=case.text,
            citation="Perets et al., AAAI 2025",
        )
        yield draft if is_real_diagnosis(case.gold) else draft.excluded(Stage.DIAGNOSED, "no final diagnosis")


def _keep_verdicts(folder: Path, built: BuiltSet) -> None:
    """Building again must not bring back a case that clinicians withdrew."""
    if (folder / MANIFEST).is_file():
        earlier, now = read_built(folder), {(case.id, case.case, case.diagnosis) for case in built.cases}
        unchanged = {case.id for case in earlier.cases if (case.id, case.case, case.diagnosis) in now}
        built.manifest.verdicts = {
            name: failed for name, failed in earlier.manifest.verdicts.items() if name in unchanged
        }
