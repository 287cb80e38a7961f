"""Take the wrappers off a reply: TeX, HTML, code fences, emphasis and unusual characters.

A wrapper that means "this is my answer" becomes the words "Final answer:" on a line of their own, so that
readers need to know only one way of saying so.
"""

import re

from hoofbeats.answers.patterns import TEX_STYLES, any_of

_TYPOGRAPHY = str.maketrans(
    {chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}  # full-width ASCII
    | {"：": ": ", "（": " (", "；": "; ", "，": ", ", "、": ", ", "．": ". ", "【": "[", "】": "]"}
    | {"\t": "    ", "‑": "-"}
    | dict.fromkeys("\u00a0\u2009\u202f\u3000", " ")
    | dict.fromkeys("\u200b\ufeff\ufe0f", "")
    | {"\u20e3": "."}  # the keycap of an emoji digit
)
_EMOJI = re.compile("[\U0001f300-\U0001faff\u2600-\u27bf\u2b50] ?")
_TEX_ARGUMENT = r" ?\{([^{}]{0,400})\}"
_TEX_STYLE = rf"\\(?:{TEX_STYLES}){_TEX_ARGUMENT}"
_BOX = r"\\(?:boxed|fbox)"
# Each rewrite: text without which it cannot match, its pattern, and the replacement.
_REWRITES = [
    (sign, re.compile(pattern), replacement)
    for sign, pattern, replacement in [
        ("\r", r"\r\n?", "\n"),
        ("$", r"\$", ""),
        ("\\", r"\\[\[\]()]|\\(?=[ .*_-])", ""),
        ("\\", _TEX_STYLE, r"\1"),
        ("\\", _TEX_STYLE, r"\1"),  # one style inside another
        ("\\", rf"\}} ?(,|/|,? ?or|,? ?and) ?{_BOX}\{{", r" \1 "),  # two boxes side by side are one hedge
        ("\\", _BOX + _TEX_ARGUMENT, r"\nFinal answer: \1\n"),
        ("\\", r"\\n", "\n"),
        ("`", r"```(?:[a-z]+(?=\s|[\[{]))?", "\n"),
        ("<|", r"<\|begin_of_box\|>", r"\nFinal answer: "),
        ("<", r"<\|\w{1,30}\|>|</?(?:b|i|u|em|strong|su[bp])>", ""),
        ("<", r"<br ?/?>(?=[^|\n]{0,400}\|)", ": "),
        ("<", r"<([A-Z][^<>\n]{0,200})>(?=\.?\Z)", r"\1"),  # a prompt's placeholder, filled in
        ("<", r"<li>", "\n- "),
        ("<", r"(?i)<(?:(?:final_)?answer|boxed)>", r"\nFinal answer: "),
        ("<", r"(?i)<(?:final_)?diagnosis>", r"\nDiagnosis: "),
        ("<", r"</?(?:[A-Za-z][\w-]|[ap]|\d+_)[\w-]*+(?: [\w-]+=[^<>\n]{0,80})?/?>", "\n"),
        ("](", r"\[([^\[\]\n]{1,200})\]\(http[^()\s]{0,400}\)", r"\1"),
    ]
]
_EMPHASIS = re.compile(r"\*{2,}|__|`|(?<![\w*])[*_](?=[\w(])|(?<=[a-z.)])[*_](?!\w)|(?<=\b\w)\*(?!\w)")
_JSON_ANSWER = re.compile(
    r"""["'](?:(?:final|correct|best|selected|chosen)[ _]?)?"""
    r"""(?:answer|option|choice|letter|label|prediction|box|答案|选项)"""
    r"""(?:[ _]?(?:letter|choice|number))?["'] ?: ?""",
    re.I,
)
_GROUNDS = any_of(r"why reason\w* rationale explanation justification analysis thoughts? basis")
_JSON_GROUNDS = re.compile(rf'"{_GROUNDS}" ?: ?"(?:[^"\\]|\\.)*+"?', re.I)
_BULLET_OR_HEADING = re.compile(r"^(?: |#++ |> |[-*+•] )++", re.M)
_SPACES = re.compile(r"  +")
_UNWRAPPED = re.compile(r"[A-Za-z0-9][A-Za-z0-9 ,.:;()'/-]*")


def plain_text(reply: str) -> str:
    """A reply with no wrappers, bullets or headings at all, for readers that need no layout."""
    if _UNWRAPPED.fullmatch(reply):
        return single_spaced(reply)
    if "{" in reply:
        reply = _JSON_ANSWER.sub("\nFinal answer: ", _JSON_GROUNDS.sub("", reply))
    return single_spaced(_BULLET_OR_HEADING.sub("", strip_emphasis(strip_markup(reply))))


def strip_markup(text: str) -> str:
    """The text in plain characters. Markdown's lists, headings and emphasis stay, since they show layout."""
    if "\t" in text or not text.isascii():
        text = _EMOJI.sub("", text.translate(_TYPOGRAPHY))
    for sign, pattern, replacement in _REWRITES:
        if sign in text:
            text = pattern.sub(replacement, text)
    return text


def strip_emphasis(text: str) -> str:
    """The text without bold, italic and code marks. The star of `HLA-B*27` stays."""
    return _EMPHASIS.sub("", text) if "*" in text or "_" in text or "`" in text else text


def single_spaced(text: str) -> str:
    return (_SPACES.sub(" ", text) if "  " in text else text).strip()
