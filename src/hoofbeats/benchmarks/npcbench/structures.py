"""The structures around the nasopharynx: their English and Chinese names, and which of them a reply calls invaded."""

import re
from collections.abc import Collection, Mapping

from hoofbeats.answers.choice import read_choice
from hoofbeats.answers.official import parse_object

NASOPHARYNX = "nasopharynx"
CHINESE = {
    NASOPHARYNX: "鼻咽",
    "levator_veli_palatini": "腭帆提肌",
    "parapharyngeal_space": "咽旁间隙",
    "longus_capitis": "头长肌",
    "medial_pterygoid": "翼内肌",
    "sphenoid_sinus": "蝶窦",
    "nasal_passage": "鼻腔",
    "carotid_sheath": "颈动脉鞘",
    "lateral_pterygoid": "翼外肌",
    "ethmoid_sinus": "筛窦",
    "maxillary_sinus": "上颌窦",
    "clivus": "斜坡",
    "cavernous_sinus": "海绵窦",
    "oropharynx": "口咽",
    "pterygoid_base": "翼突基底部",
    "sphenoid_base": "蝶骨基底部",
    "petrous_apex": "岩尖",
    "atlas": "寰椎",
    "axis": "枢椎",
}
"""In the order in which CarePath's prompts list them."""
_ONE_SIDED = {NASOPHARYNX, "nasal_passage", "oropharynx", "sphenoid_base", "clivus", "atlas", "axis"} | {
    f"{name}_sinus" for name in ("sphenoid", "ethmoid", "cavernous")
}
_T_BY_STRUCTURE = {
    "T4": {"cavernous_sinus"},
    "T3": {"pterygoid_base", "sphenoid_base", "clivus", "petrous_apex", "atlas", "axis"}
    | {"sphenoid_sinus", "ethmoid_sinus", "maxillary_sinus"},
    "T2": {"parapharyngeal_space", "medial_pterygoid", "lateral_pterygoid", "longus_capitis"},
}
_FIELDS = ("structure_id", "structure", "structure_name", "anatomy", "target_structure")
_INNER_FIELDS = ("structure_id", "structure", "name", "label", "answer", "value")
_OFFICIAL_YES = (1, "1", "yes", "Yes", "阳性", "受侵")


def _compact(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).casefold()


_BY_NAME = {_compact(name): structure for structure, chinese in CHINESE.items() for name in (structure, chinese)}
_BY_SIDED_NAME = _BY_NAME | {
    _compact(name): structure
    for structure in CHINESE.keys() - _ONE_SIDED
    for side, prefix in (("left", "左侧"), ("right", "右侧"))
    for name in (f"{structure}_{side}", prefix + CHINESE[structure])
}
_BY_ANY_NAME = _BY_NAME | {"nasalcavity": "nasal_passage"}
_NAME = "|".join([*(name.replace("_", "[ _-]?") for name in (*CHINESE, "nasal_cavity")), *CHINESE.values()])
_MENTION = re.compile(rf"(?<![a-z])(?<!long )(?<!short )({_NAME})(?:[_-](?:left|right))?(?![a-z癌])", re.I)
_NAMING_FIELD = re.compile(rf"""(?<![a-z_])(?:{"|".join(_FIELDS)})["']? ?[:：] ?["']([^"'\n]{{1,80}})["']""", re.I)
_VALUE = re.compile(r"""["'*]{0,3} ?[:：=] ?(\{[^{}]{0,200}\}|\[[^\[\]]{0,200}\]|[^,，;；、\n}]{1,40})""")
_YES = re.compile(r"\b(?:1|true|yes|positive|present|invaded|involved)\b|阳性|受侵|侵犯|受累|是|有", re.I)
_NO = re.compile(
    r"\b(?:no|not|non|without|spar\w+|intact|free|normal|negative|un(?:in\w+|affected))\b|[未无不否]|阴性|正常", re.I
)
_LISTED = re.compile(
    r"""(?<![a-z_])(?:(?:involved|invaded)[_ ]structures|受侵结构)["']? ?[:：] ?\[([^\]]{0,2000})""", re.I
)
_INVADES = re.compile(r"inva[ds]|involv|erod|erosion|infiltrat|extend|extension|destr|[侵累]|破坏", re.I)
_CLAUSE_END = re.compile(
    r"[.;。；，\n]|\b(?:but|while|whereas)\b|(?=\b(?:without|with no|and no|sparing)\b)|, (?=no)", re.I
)


def structure_named(name: str) -> str | None:
    """From exactly an id or a Chinese name, with or without a side."""
    return _BY_SIDED_NAME.get(_compact(name))


def mentioned(text: str) -> set[str]:
    return {_BY_ANY_NAME[_compact(found[1])] for found in _MENTION.finditer(text) if _compact(found[1]) in _BY_ANY_NAME}


def read_structure(text: str, choices: Collection[str], *, cut_off: bool) -> str | None:
    """The one structure that a visible reply names. If it was cut off, only a complete field counts."""
    named = {structure for field in _NAMING_FIELD.findall(text) for structure in mentioned(field)}
    if named or cut_off:
        return named.pop() if len(named) == 1 and named <= set(choices) else None
    names = [structure.replace("_", " ") for structure in choices]
    in_english = _MENTION.sub(lambda found: f" {' '.join(mentioned(found[1])).replace('_', ' ')} ", text)
    index = read_choice(in_english, names, "")
    return None if index is None else list(choices)[index]


def parse_structure(reply: str, choices: Collection[str]) -> tuple[str | None, str]:
    """By the official rule, with its status."""
    fields, status = parse_object(reply)
    value = next((fields[name] for name in _FIELDS if name in fields), None)
    if isinstance(value, dict):
        value = next((value[name] for name in _INNER_FIELDS if name in value), None)
    structure = structure_named(value) if isinstance(value, str) else None
    return structure if structure in choices else None, status


def read_invasion(text: str) -> dict[str, bool] | None:
    """Whether each structure that a visible reply reports is invaded on either side; None if it reports none."""
    reports = [
        (mentioned(found[1]), _is_yes(value[1]))
        for found in _MENTION.finditer(text)
        if (value := _VALUE.match(text, found.end()))
    ]
    lists = _LISTED.findall(text)
    reports += [(mentioned(entry), not _NO.search(entry)) for listed in lists for entry in re.split("[,，]", listed)]
    if not reports:
        clauses = filter(_INVADES.search, _CLAUSE_END.split(text))
        reports = [(named, not _NO.search(clause)) for clause in clauses if (named := mentioned(clause))]
    findings: dict[str, bool] = {}
    for structures, is_invaded in reports:
        findings |= {structure: is_invaded or findings.get(structure, False) for structure in structures}
    return findings if reports else None


def parse_invasion(reply: str) -> dict[str, bool]:
    """By the official rule, under which a listed "斜坡未受侵" (clivus not invaded) counts as invaded."""
    fields, _ = parse_object(reply)
    labels = fields.get("structure_invasion") or fields.get("structure_invasion_19")
    listed = fields.get("involved_structures")
    return {
        structure: (isinstance(labels, dict) and labels.get(name) in _OFFICIAL_YES)
        or (isinstance(listed, list) and any(name in entry for entry in listed if isinstance(entry, str)))
        for structure, name in CHINESE.items()
    }


def invaded(findings: Mapping[str, bool] | None) -> list[str]:
    """In CarePath's order, and without the nasopharynx, where every such tumour starts."""
    return [structure for structure in CHINESE if structure != NASOPHARYNX and findings and findings.get(structure)]


def implied_stage(findings: Mapping[str, bool]) -> str:
    """The T category that follows from the invaded structures, by the authors' fixed rule."""
    return next((stage for stage, structures in _T_BY_STRUCTURE.items() if structures & {*invaded(findings)}), "T1")


def _is_yes(value: str) -> bool:
    return any(_YES.search(side) and not _NO.search(side) for side in value.split(","))
