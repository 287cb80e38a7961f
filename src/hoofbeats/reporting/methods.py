"""The methods section, filled from the records. Double brackets mark what only the authors know."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from hoofbeats.comparison.analysis import Analysis
from hoofbeats.comparison.tables import Table
from hoofbeats.comparison.wording import Scale, counted, listed
from hoofbeats.results import Result, dollars

_PROTOCOLS = {
    "fair": "the fair protocol, which mends the benchmark's known faults",
    "paper": "the paper protocol, which follows its authors' data handling and scoring",
}
STATISTICS = (
    "Replies that abstained, could not be parsed, were cut off, were too "
    "long, or were refused or filtered scored 0 and "
    "stayed in the denominator. Intervals are 95% and treat items of one patient or article as a cluster. Models were "
    "compared on the cases graded for both by an exact sign-flip permutation test on clusters, with Holm's correction "
    "over all pairs of a task."
)


def task_methods(analysis: Analysis, *, with_text: bool) -> str:
    board, first = analysis.board, analysis.lineup.first
    origin = first.provenance
    data = origin.data
    place = (
        f"{data['hub']} at revision {data['revision']}"
        if "hub" in data
        else data["file"]
        if with_text
        else "a private file"
    )
    sentences = [
        f"We evaluated {counted(len(board.standings), 'model')} on {counted(board.n, 'case')} of {board.title} "
        f"({place}; SHA-256 {data['sha256']}) with hoofbeats {origin.version}, under "
        f"{_PROTOCOLS.get(board.protocol, 'both protocols')}.",
        f"The outcome was {Scale(board.metric).name}.",
        *_prompting(first),
        *(f"We set aside {counted(len(ids), 'row')} ({reason})." for reason, ids in first.set_aside.items()),
        *_grading(origin.graders),
    ]
    return " ".join(sentences)


def _prompting(result: Result) -> Iterator[str]:
    origin = result.provenance
    prompt = origin.prompt
    if prompt["name"] == "unknown":
        yield "The replies were made elsewhere, in answer to [[the prompt]]."
        return
    times = "once" if origin.repeats == 1 else f"{origin.repeats} times"
    wording = (
        "the prompts that the data holds"
        if not prompt["text"]
        else f"the prompt “{prompt['name']}” (version {prompt['version']})"
    )
    yield (f"Each case was asked {times}, with no examples, in {wording}; the seed was {origin.seed}.")
    if origin.limit:
        yield f"Only the first {origin.limit:,} usable cases were asked."


def _grading(graders: dict[str, Any]) -> Iterator[str]:
    if "diagnosis" in graders:
        yield f"Diagnoses were graded by an offline, rule-based grader ({graders['diagnosis']})."
    if judge := graders.get("judge"):
        yield f"{judge['label']} judged {judge['scope']} (judge's prompt {judge['prompt']})."
    if encoder := graders.get("bertscore"):
        yield f"BERTScore F1 used {encoder['encoder']}, layer {encoder['layer']}, without rescaling."


def models_table(results: Sequence[Result]) -> Table:
    by_model: dict[str, list[Result]] = {}
    for result in results:
        by_model.setdefault(result.model, []).append(result)
    rows = []
    for model, own in by_model.items():
        origins = [result.provenance for result in own]
        returned = dict.fromkeys(name for origin in origins for name in origin.returned_models)
        sent = dict.fromkeys(_settings(one) for origin in origins for one in origin.settings_sent)
        days = sorted(
            {moment[:10] for origin in origins for moment in (origin.first_reply, origin.last_reply) if moment}
        )
        billed = _billed_once(own)
        costs = [result.cost for result in billed]
        rows.append(
            [
                model,
                ", ".join(returned) or "not given",
                " to ".join(dict.fromkeys([*days[:1], *days[-1:]])),
                "; ".join(sent) or "none: the server's defaults",
                f"{sum(one.usage.input_tokens for one in billed):,} / "
                f"{sum(one.usage.output_tokens for one in billed):,}",
                dollars(None if None in costs else sum(filter(None, costs))),
            ]
        )
    headings = ["model", "id as returned", "dates", "settings sent", "tokens in / out", "cost"]
    return Table(
        "Models", headings, rows, "Tokens and costs are those of the replies behind the results here, judges apart."
    )


def _billed_once(results: Sequence[Result]) -> list[Result]:
    """Several results may rest on the very same replies: under two protocols, or the reveal steps of likelihood."""

    def replies(one: Result) -> object:
        step = None if one.task == "likelihood" else one.reveal
        return one.benchmark, one.task, step, one.control, one.usage, one.provenance.last_reply

    return list({replies(one): one for one in results}.values())


def _settings(sent: dict[str, Any]) -> str:
    return ", ".join(
        f"{name} {json.dumps(value, ensure_ascii=False)}" for name, value in sent.items() if value is not None
    )


def checklist(analyses: Sequence[Analysis], agreement: str) -> Table:
    """TRIPOD-LLM's items (Gallifant et al., Nature Medicine 2025) that apply to an evaluation, in our own words."""
    firsts = [one.lineup.first for one in analyses]
    tasks = listed([one.board.title for one in analyses], most=12)
    dates = sorted(
        day
        for one in analyses
        for days in one.panel.groups("published")
        for day in days
        if not one.lineup.first.private
    )
    span = f"The cases were published from {dates[0]} to {dates[-1]}." if dates else "[[The cases' dates]]"
    aside = sum(len(ids) for first in firsts for ids in first.set_aside.values())
    items = {
        "1": ("Title", "[[Name the models, the task and the population]]"),
        "2": ("Abstract", "[[Write it by the checklist for abstracts]]"),
        "3a, 3b": ("Background and intended use", "[[The clinical context, and who would use the models]]"),
        "4": ("Objectives", "An evaluation of existing models. [[Your questions]]"),
        "5a": ("Sources of data", f"{tasks}; revisions and hashes are under Methods. [[The models' training data]]"),
        "5b": ("The data described", "Counts are in each section. [[Languages and countries]]"),
        "5c": ("Dates of the data", f"{span} [[The dates of the training data]]"),
        "5d": ("Preprocessing and quality checks", "See each task's protocol, and the audit's warnings."),
        "5e": ("Missing and omitted data", f"{counted(aside, 'row')} set aside; every other item has a named outcome."),
        "6a": ("Model names and versions", "See the table of models. [[Each model's training cut-off]]"),
        "6c": ("Generation settings", "The table of models gives the settings that were really sent."),
        "6d": ("Raw and processed output", "The case browser shows each reply beside what was read from it."),
        "6e": ("Classification", "A choice is the one option named; under likelihood, the likeliest option."),
        "7a": (
            "Quality metrics",
            listed(list(dict.fromkeys(Scale(one.board.metric).name for one in analyses)), most=12),
        ),
        "7b": ("Relevance of the metrics", f"{agreement} [[Relevance to the intended use]]"),
        "7c": ("Outcome and dates of inference", "See Methods and the table of models."),
        "7d": ("Subjective assessment", f"{agreement} [[The assessors' qualifications and instructions]]"),
        "7e": ("Comparison", "Paired tests between models, and against baselines that use no model."),
        "8a to 8c": ("Annotation", "[[Guidelines, numbers and backgrounds of any annotators]]"),
        "9a, 9b": (
            "Prompts",
            "The prompts are under Methods. [[How any prompt of your own was developed, and on what]]",
        ),
        "12": ("Compute", "Tokens and costs are in the table of models. [[The hardware of local models]]"),
        "13": ("Ethics", "[[Approval and consent, or their waiver]]"),
        "14a to 14d": ("Funding, conflicts, protocol, registration", "[[State each]]"),
        "14e": ("Availability of data", "[[Where the study file and any cases of your own can be had]]"),
        "14f": ("Availability of code", f"hoofbeats {firsts[0].provenance.version} (Apache-2.0). [[Your own code]]"),
        "15": ("Public involvement", "[[Describe it, or state that there was none]]"),
        "16a to 16d": (
            "Participants",
            "Outcome counts and subgroups are in each section. [[The flow of any patient data]]",
        ),
        "17": ("Performance", "See each section's scores and differences."),
        "18": ("Updating", "[[Any update to a model, with its results]]"),
        "19a to 19g": ("Discussion", "[[Interpretation, limitations, usability and next steps]]"),
    }
    rows = [[number, *cells] for number, cells in items.items()]
    note = "Items 6b, 10 and 11 concern building, summarising with, or tuning a model, and are left out."
    return Table("TRIPOD-LLM checklist", ["item", "topic", "where it stands"], rows, note)
