"""Tell a line that gives an option as the answer from lines that echo the options or walk through them."""

import re
from functools import cached_property

from hoofbeats.answers.options import Mention, Options
from hoofbeats.answers.stance import stands

_LINE_START = re.compile(r"^.", re.M)
_LINE_END = re.compile(r"[^\w\n]{0,20}$", re.M)
_LINE_BREAK = re.compile(r"[. ]?\n{1,2}")
_REMARK = re.compile(r"(?<=[)\]])|[.:,;。]| [-–—(]| (?:because|since|as|due|given|based)\b")
_OTHERS_FOLLOW = re.compile(r"\b(?:(?:other|incorrect|remaining) (?:options|choices|answers)|why not)\b", re.I)


class OptionLines:
    """The lines of a plain text that start with an option and do not reject it."""

    def __init__(self, text: str, options: Options) -> None:
        self._text = text
        self._options = options

    @cached_property
    def all(self) -> list[Mention]:
        text = self._text
        others = _OTHERS_FOLLOW.search(text)
        remarks_end = others.start() if others else len(text)  # later remarks are on options not chosen
        lines = []
        for line_start in _LINE_START.finditer(text):
            line = self._options.at(text, line_start.start())
            if line and line.indices and stands(text, line.end):
                has_remark = line.has_label and line.start < remarks_end and _REMARK.match(text, line.end)
                if has_remark or self.ends_line(line):
                    lines.append(line)
        return lines

    @cached_property
    def unlisted(self) -> list[Mention]:
        """Those that are in no list of options."""
        return [run[0] for run in self._runs if len(run) == 1]

    def ends_line(self, mention: Mention) -> bool:
        return _LINE_END.match(self._text, mention.end) is not None

    def starts_a_list(self, mention: Mention) -> bool:
        """Whether other options follow this one in turn, so that a marker before it singles out none."""
        if self._text.endswith("\n", 0, mention.start):
            return mention.start in self._list_starts
        line_break = _LINE_BREAK.match(self._text, mention.end)
        following = line_break and self._options.at(self._text, line_break.end())
        if not (following and mention.has_text and following.has_text and self.ends_line(following)):
            return False
        return following.indices == {index + 1 for index in mention.indices}

    @cached_property
    def _list_starts(self) -> set[int]:
        return {run[0].start for run in self._runs if len(run) > 1}

    @cached_property
    def _runs(self) -> list[list[Mention]]:
        runs: list[list[Mention]] = []
        for line in self.all:
            if runs and self._continues(runs[-1], line):
                runs[-1].append(line)
            else:
                runs.append([line])
        return runs

    def _continues(self, run: list[Mention], line: Mention) -> bool:
        """Any two of three signs make a list: an answer followed by remarks on the rest shows only one."""
        last = run[-1]
        is_repeat = any(line.indices & earlier.indices for earlier in run)
        if is_repeat or self._is_label_alone(last) != self._is_label_alone(line):
            return False
        is_next_line = self._text.count("\n", last.end, line.start) == 1
        is_in_order = min(line.indices) > min(last.indices)
        has_same_form = self.ends_line(line) == self.ends_line(last)
        return is_next_line + is_in_order + has_same_form >= 2

    def _is_label_alone(self, line: Mention) -> bool:
        return not line.has_text and self.ends_line(line)
