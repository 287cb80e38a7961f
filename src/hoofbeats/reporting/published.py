"""The papers' own figures, and how their protocols differ from ours."""

from typing import NamedTuple


class Published(NamedTuple):
    scores: dict[str, float]
    protocol: str


_CUPCASE = (
    "Published by Perets et al. (AAAI 2025), on about 1,000 rows in which only the right option ends in a full stop"
)
_RAREARENA = (
    "Published by Chen, Zhao et al. (Lancet Digital Health 2026), on the "
    "full set and not the later subset, with GPT-4o "
    "judging every case and failed calls dropped."
)
_NPCBENCH = "Published as the best of the models in NPCBench (arXiv 2611.08369), read by its stricter parser."
_OPEN_WEIGHTS = {"Llama3-70B-Instruct": 0.857, "Meditron-70B": 0.8555, "Llama3.1-70B": 0.848}
_BY_LIKELIHOOD = Published(_OPEN_WEIGHTS, f"{_CUPCASE}. The paper does not say whether they are length-normalised.")
_BERTSCORES = {"GPT-4o": 0.7642, "Llama3-70B-Instruct": 0.7267, "Llama3.1-70B": 0.7231, "Meditron-70B": 0.5977}


def _totals(*scores: float) -> Published:
    return Published(
        dict(zip(("GPT-4o", "Llama3.1-70B", "Qwen2.5-72B", "Qwen2.5-7B"), scores, strict=True)), _RAREARENA
    )


PUBLISHED = {
    ("cupcase", "choice", "accuracy"): Published({"GPT-4o": 0.879}, f"{_CUPCASE}, with numbered options."),
    ("cupcase", "likelihood", "acc"): _BY_LIKELIHOOD,
    ("cupcase", "likelihood", "acc_norm"): _BY_LIKELIHOOD,
    ("cupcase", "open", "bertscore"): Published(
        _BERTSCORES,
        "Published by Perets et al. (AAAI 2025), by deberta-xlarge-mnli: other encoders' scores do not compare.",
    ),
    ("rarearena", "rds", "top1_score2"): Published({"GPT-4o": 0.2313}, _RAREARENA),
    ("rarearena", "rdc", "top1_score2"): Published({"GPT-4o": 0.4972}, _RAREARENA),
    ("rarearena", "rds", "top5_score2"): Published({"GPT-4o": 0.3661}, _RAREARENA),
    ("rarearena", "rdc", "top5_score2"): Published({"GPT-4o": 0.6569}, _RAREARENA),
    ("rarearena", "rds", "top1_total"): _totals(0.3305, 0.2556, 0.2456, 0.1320),
    ("rarearena", "rds", "top5_total"): _totals(0.5686, 0.4800, 0.5013, 0.4420),
    ("rarearena", "rdc", "top1_total"): _totals(0.6424, 0.5606, 0.5054, 0.2822),
    ("rarearena", "rdc", "top5_total"): _totals(0.8592, 0.8157, 0.7702, 0.6492),
    ("npcbench", "t400", "accuracy"): Published({"Best model": 0.435}, _NPCBENCH),
    ("npcbench", "n400", "accuracy"): Published({"Best model": 0.428}, _NPCBENCH),
    ("npcbench", "carepath", "strict_success"): Published({"Best model": 0.23}, _NPCBENCH),
}
