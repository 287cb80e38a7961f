"""NPCBench's official reading of replies (its policy `final_answer_v1`), faults included."""

from hoofbeats.answers.official.final_text import Parse, final_text
from hoofbeats.answers.official.formats import parse_object, parse_option_set, parse_stage
from hoofbeats.answers.official.votes import parse_option

__all__ = ["Parse", "final_text", "parse_object", "parse_option", "parse_option_set", "parse_stage"]
