"""Text to words, and a word to the stem that it shares with its other spellings and inflections."""

import re
import unicodedata

_GREEK = {"α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta", "ε": "epsilon", "κ": "kappa", "λ": "lambda"}
_LETTERS = {"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ı": "i"}
_PLAIN = str.maketrans(
    {letter: f" {name} " for letter, name in _GREEK.items()}
    | _LETTERS
    | dict.fromkeys("‐‑‒–−", "-")
    | dict.fromkeys("‘’ʼ´", "'")
    | {"—": " - ", "、": ", "}
)
_PREFIXES = (
    "non|anti|pre|post|peri|para|hyper|hypo|intra|extra|inter|supra|infra|sub|retro|pseudo|micro|macro"
    "|multi|poly|auto|hemi|neuro|gastro|cardio|myo|osteo|immuno"
)
# Each rewrite joins what must not come apart once word order is ignored.
_REWRITES = {
    r"'s\b": "",
    rf"\b({_PREFIXES})[- ](?=[a-z])": r"\1",
    r"[- ]like\b": "like",
    r"\b(?:without|no|not) (?:an? |the |any )?": "non",
    r"\b(type|factor|stage|grade) x\b(?!-)": r"\1 10",
    r"\bsecondary to\b|\bnot otherwise specified\b": "",
    r"\b(left|right)[- ]to[- ](left|right)\b": r"\1to\2",
    r"\binfectious dis(?:ease|order)": "infection",
    r"(^|\b(?:of|in|to|by|with|from|and|after) )a (?!(?:and|or|with)\b)(?=[a-z]{3})": r"\1",
    r"(?<=[a-z0-9])\+(?=[ ,)]|[a-z]{1,2}[+-]|$)": " positive ",
}
_REWRITERS = [(re.compile(pattern), replacement) for pattern, replacement in _REWRITES.items()]
_NEEDS_REWRITE = re.compile(rf"['+]|like\b|\b(?:{_PREFIXES}|without|not?|x|secondary|left|right|infectious|a)\b")
_WORD = re.compile(r"[^\W_]+(?:\.\d+)*")

_ROMAN_DIGITS = "ivx"
_AMERICAN = {"ae": "e", "oe": "e", "our": "or", "isation": "ization", "ising": "izing", "ised": "ized"}
_AMERICAN |= {"leuc": "leuk", "sulph": "sulf", "fibre": "fiber", "goitre": "goiter", "centre": "center"}
_BRITISH = re.compile("|".join(_AMERICAN))
_ENDINGS = {
    "itides": "itis", "itic": "itis", "itis": "itis", "oses": "osis", "otic": "osis", "osis": "osis",
    "iases": "iasis", "iasis": "iasis", "omatous": "oma", "omata": "oma", "omas": "oma", "oma": "oma",
    "emias": "emia", "emic": "emia", "emia": "emia", "plastic": "plasi", "lytic": "lys", "pathic": "pathi",
    "trophic": "trophi", "penic": "peni", "philic": "phili", "tonic": "toni", "uric": "uri", "ical": "ic",
    "ies": "i", "ias": "i", "ia": "i", "y": "i", "sses": "ss", "ss": "ss", "uses": "", "eous": "", "eus": "",
    "ous": "", "us": "", "um": "", "is": "", "es": "", "as": "", "s": "", "a": "", "e": "",
    "i": "",
}  # fmt: skip
_ENDING = re.compile(rf"(?<=...)(?:{'|'.join(_ENDINGS)})$")


def fold(text: str) -> str:
    """Lower case, with no accents, typographic punctuation or runs of white space."""
    text = text.lower()
    if not text.isascii():
        decomposed = unicodedata.normalize("NFKD", text.translate(_PLAIN)).lower()
        text = "".join(char for char in decomposed if unicodedata.category(char) not in ("Mn", "Cf"))
    return " ".join(text.split())


def words(folded: str) -> list[str]:
    if _NEEDS_REWRITE.search(folded):
        for pattern, replacement in _REWRITERS:
            folded = pattern.sub(replacement, folded)
    return _WORD.findall(folded)


def stem(word: str) -> str:
    """Keeps the endings that tell one lesion from another, such as -itis, -osis and -oma."""
    if len(word) < 4 or not word.isalpha() or not word.strip(_ROMAN_DIGITS):
        return word
    american = _BRITISH.sub(lambda match: _AMERICAN[match[0]], word)
    return _ENDING.sub(lambda match: _ENDINGS[match[0]], american)
