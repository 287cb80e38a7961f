"""Cut one entry of a reply down to the name of its diagnosis."""

import re
from functools import lru_cache

from hoofbeats.answers.differential.brackets import outside_brackets
from hoofbeats.answers.differential.hedges import LONGEST_NAME, first_disease, split_diseases
from hoofbeats.answers.differential.topics import is_heading_phrase
from hoofbeats.answers.differential.wording import (
    DIAGNOSIS,
    FIELD_OF_MEDICINE,
    LIKELY,
    SENTENCE_OPENER,
    sounds_clinical,
)
from hoofbeats.answers.patterns import any_of

# What comes before a name.
_RANK_WORD = any_of(
    LIKELY, "the my most more less least very final primary leading top main working best rare other next",
    "first second third fourth fifth alternative differential also secondary",
)  # fmt: skip
_LABEL = rf"(?:{_RANK_WORD} ){{0,4}}(?:{_RANK_WORD}|{DIAGNOSIS}|name|{FIELD_OF_MEDICINE})(?: name| #?\d+)?"
_LEAD_IN = any_of(
    # A description that leads up to the name: "a rare disorder known as".
    r"an?_(?:[\w-]+,?_){0,3}(?:condition|disease|disorder|syndrome|(?:type|form)_of(?:_[\w-]+){1,3})"
    r"(?:,_(?:specifically|namely)|,?_(?:called|known_as|termed))",
    rf"(?:(?:most|more|very|less|highly)_)?{LIKELY},? perhaps maybe either consider suspicion_(?:of|for)",
    r"(?:(?:classic|typical|textbook)_)?(?:case|diagnosis|presentation)_(?:of|for) that_of",
    r"(?:consistent|compatible)_with (?:indicative|suggestive)_of",
    r"not_[^.:]{1,60}_but (?:first|second|third)(?:ly)?,",
    r"(?:sure|ok|okay|well|certainly|of_course)[,.!](?:_so,?)? (?:one_of_)?the_following: as_follows:",
    r"combination_of (?:related|due|secondary)_to caused_by suffering_from experiencing [a-e]\) an? the",
)
_PREFIX = re.compile(rf"(?:{_LABEL}(?: ?\([^()]*\))?(?::| [-–—]) *|{_LEAD_IN} |\d+% ?[-–:]? |[\"“«`' ])+")

# What comes after it.
_ABBREVIATIONS = ["[A-Za-z]", "[Ss]t", "[Vv]s", "sp", "spp", "var", "[Ss]taph", "[Ss]trep"]
_NO_ABBREVIATION = "".join(rf"(?<!\b{abbreviation}\.)" for abbreviation in _ABBREVIATIONS)
SENTENCE_END = rf"\.(?:(?= (?i:{SENTENCE_OPENER}|I|in|a) )|{_NO_ABBREVIATION}(?= [^a-z]))|!(?= )|\?(?= )|。"
_REASON = any_of(
    "because given since based_on considering which although though but however where whereas while",
    "(?:characteri[sz]ed|supported|evidenced|suggested|indicated|confirmed)_(?:by|on) in_(?:view|light)_of",
    "as_(?:evidenced|suggested|indicated|shown|supported|seen|it|this|there|the|he|she|they)",
    "due_to_(?:his|her|its|their|the_(?:patient|presence|combination|history|classic|characteristic))",
    r"(?:in|for)_this (?:also_)?(?:known_as|called) such_as e\.g\. i\.e\. rather_than followed_by requiring",
    "with_(?:an?_)?(?:high|moderate|low|[0-9]+%)_(?:confidence|probability|likelihood|certainty) pending",
    r"in_an?_[0-9]+-\w+-old with_a_history_of",
)
_ASIDE = any_of(
    "an? the as especially particularly specifically including namely not(?!_otherwise|_further|_else) so",
    "(?:and|with)_(?:the|I|it|this) (?:explain|caus|lead|result|suggest)ing consistent",
)
_VERB = any_of(
    "is are was were has have can cannot could may might must should would will does do seems? appears?",
    "fits explains remains needs? requires? presents occurs affects suggests? indicates? includes?",
    "points?_to shows? showed stands best matches accounts represents reveal(?:s|ed) confirms describes",
)
_PREDICATE = rf"(?<!\bwho )(?<!\bthat ){_VERB}(?= |$)"
# Each alternative starts with a literal, which lets the search skip every other character.
_EXPLANATION = re.compile(
    rf" (?:(?P<dash>- )|(?:–|--|-+>|=>?) |{_REASON}(?![\w-])|(?P<verb>{_PREDICATE}))"
    rf"|, {_ASIDE} |:(?= |$)|—|→|{SENTENCE_END}"
)
_MORE_FEATURES = re.compile(r"[a-z][^.:,]* syndrome(?! [a-z])")
_FUNCTION_WORD = re.compile(rf"\b(?:{SENTENCE_OPENER}|{_VERB}|{LIKELY}|a|of|with|for)\b")
_CONFIDENCE = any_of(
    "(?:(?:most|more|less|least|very|highly)_)?(?:un)?(?:likely|probable|possible|suspected)",
    r"[~<>]?\d[\d.]*_?%",
)
_SUFFIX = re.compile(rf"(?<! of) (?:{_CONFIDENCE}|here|and|or|etc)$")
_COMMENT_WORD = any_of(
    rf"(?:un)?{LIKELY}(?!_due) {_VERB} likelihood probability confidence certainty score rank given because",
    r"based_on considering ruled? favou?red leading diagnosis if but though although especially particularly",
    r"e\.?g such_as like including for_example consistent supported explaining top_choice best_fit",
)
_IDENTIFIER = r"(?:OMIM|ORPHA|MONDO|ICD)\b|ORPHA\d"
_COMMENT = re.compile(
    rf"(?<![\w-])(?:(?!(?-i:[A-Z]{{2}})){_COMMENT_WORD}(?![\w-])|{_IDENTIFIER})|\d ?%"
    r"|^(?:0?\.\d+|[+#]\d+|high|moderate|medium|low|rare)$",
    re.I,
)
_BRACKET = re.compile(r" (?:\((?P<round>(?:[^()]|\([^()]*\))*+)(?P<closed>\))?|\[(?P<square>[^\[\]]*)\])")
_ALSO_CALLED = re.compile(r"(?:(?:also|formerly) (?:known as|called)|a\.?k\.?a\.?|i\.e\.),? ", re.I)
_EDGES = ' .,;:!?*_`"“”«»-–—|\\'

# What is no name at all.
_SENTENCE = re.compile(
    any_of(
        "i(?!_cell) we you your my our it this that these those there here",
        "he she they his(?!_bundle) her let please",
        "what which who when where why how do does did is are can could would should have has any if since",
        "sorry apologies unfortunately sure certainly of_course okay ok hello hi thanks? yes hmm+ wait well",
        "as than based given after before without however therefore thus overall although while",
        "in_(?:summary|conclusion|this|the)",
        "no not none nothing neither cannot unable impossible insufficient_(?:data|evidence) n/?a null$ idk",
        "consult seek see call go contact_(?:a|your) remember always hope good_luck feel_free to for with by",
        "on (?:the_)?patient (?:difficult|hard)_to made confirmed supported still and or but because don",
        r"\d+[-_]\w+[-_]old",
    )
    + r"(?:[ ,'’]|$)",
)
_NON_ANSWER = re.compile(
    any_of(
        "unknown$ unknown_(?:at|without|from|cause|diagnosis) unclear uncertain unsure",
        "undetermined indeterminate inconclusive undiagnosed pending tbd",
        "error abstain deferred unavailable insufficient$ more_ further_",
        "needs?_ (?:difficult|challenging|broad)$",
    ),
)
_LETTER = re.compile(r"[^\W\d_]")


def read_name(entry: str) -> str | None:
    """The one diagnosis that an entry starts with, or None if it starts with something else."""
    return _read_name(entry[:LONGEST_NAME])


def read_names(entry: str) -> list[str]:
    """Every diagnosis of an entry that is meant as an enumeration."""
    parts = split_diseases(_without_explanation(entry[:LONGEST_NAME]).rstrip(_EDGES), is_enumeration=True)
    return [name for part in parts if (name := read_name(part))]


def is_subject(entry: str) -> bool:
    """Whether an entry's name is the subject of a sentence, which may go on to deny it."""
    explanation = _explanation(entry[:LONGEST_NAME])
    return explanation is not None and explanation.lastgroup == "verb"


def is_bare(entry: str) -> bool:
    """Whether an entry says nothing after its name."""
    return _explanation(entry[:LONGEST_NAME]) is None


@lru_cache(maxsize=4096)
def _read_name(entry: str) -> str | None:
    name = _without_explanation(entry)
    if "(" in name or "[" in name:
        name = _BRACKET.sub(_unless_comment, name)
    name = _trim(first_disease(name))
    return name if _is_name(name) else None


def _without_explanation(entry: str) -> str:
    # The dotted capital is the one letter whose lower case is longer.
    if prefix := _PREFIX.match(entry.replace("İ", "I").lower()):
        entry = entry[prefix.end() :]
    explanation = _explanation(entry)
    if explanation is None:
        return entry
    name = entry[: explanation.start()].rstrip(", ")
    # The subject of a sentence is seldom a diagnosis, so it has to sound like one.
    return "" if explanation.lastgroup == "verb" and not sounds_clinical(name) else name


def _explanation(entry: str) -> re.Match[str] | None:
    if not _EXPLANATION.search(entry):
        return None
    for start in outside_brackets(_EXPLANATION, entry):
        if start.lastgroup != "dash" or not _continues_name(entry[start.end() :]):
            return start
    return None


def _continues_name(rest: str) -> bool:
    """Orphanet joins features with spaced hyphens: "curly hair - acral keratoderma - caries syndrome"."""
    features = _MORE_FEATURES.match(rest)
    return features is not None and not _FUNCTION_WORD.search(features[0])


def _unless_comment(bracket: re.Match[str]) -> str:
    """Keep a bracketed synonym or subtype; drop a remark, a citation or a bracket that was cut off."""
    if bracket["square"] is not None:
        return "" if bracket["square"].isdigit() or _COMMENT.search(bracket["square"]) else bracket[0]
    content = bracket["round"]
    if not bracket["closed"] or _COMMENT.search(content):
        return ""
    lead_in = _ALSO_CALLED.match(content)
    return f" ({content[lead_in.end() :]})" if lead_in else bracket[0]


def _trim(name: str) -> str:
    name = _SUFFIX.sub("", name.strip(_EDGES)).rstrip(_EDGES)
    if name.count('"') == 1:
        name = name.replace('"', "")
    if name.startswith("[") and name.endswith("]"):
        name = name[1:-1]
    elif name.endswith("'") and not name.endswith("s'"):
        name = name[:-1]
    return name.strip()


def _is_name(text: str) -> bool:
    lower = text.lower()
    if not _LETTER.search(text) or _SENTENCE.match(lower) or is_heading_phrase(text):
        return False
    return not _NON_ANSWER.match(lower) or sounds_clinical(lower)
