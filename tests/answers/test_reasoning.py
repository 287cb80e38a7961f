"""Reasoning is split off in every format, and never mistaken for the answer."""

import pytest

from hoofbeats.answers.reasoning import Split, split_reasoning

FORMATS = [
    ("<think>", "</think>"),
    ("<THINKING>\n", "\n</THINKING>\n\n"),
    ("<think>", "</thinking>"),
    ("<Thought>", "</Thought>"),
    ("<reasoning>", "</reasoning>"),
    ("<seed:think>", "</seed:think>"),
    ("[THINK]", "[/THINK]"),
    ("◁think▷", "◁/think▷"),
    ("<unused94>thought\n", "<unused95>"),
    ("<|begin_of_thought|>", "<|end_of_thought|><|begin_of_solution|>"),
    ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
    (
        "<|channel|>analysis<|message|>",
        "<|end|><|start|>assistant<|channel|>final <|constrain|>json<|message|>",
    ),
    ("analysis", "assistantfinal"),
    ("## Thinking\n\n", "\n\n## Final Response\n\n"),
]
THOUGHT = "Answer: A? No."


@pytest.mark.parametrize(("opener", "closer"), FORMATS)
def test_every_format(opener, closer):
    assert split_reasoning(f" {opener}{THOUGHT}{closer}B\n") == Split("B", THOUGHT, False)
    assert split_reasoning(f"{THOUGHT}{closer}B") == Split("B", THOUGHT, False)
    assert split_reasoning(f"{opener}{THOUGHT}") == Split("", THOUGHT, True)
    assert split_reasoning(f"{opener}{THOUGHT}{closer}") == Split("", THOUGHT, False)


@pytest.mark.parametrize(
    ("reply", "split"),
    [
        ("<think>a</think>B<think>wait", Split("", "a\n\nwait", True)),
        ("<think>a<think>b</think>c</think>B", Split("B", "a<think>b\n\nc", False)),
        ("<think>a <reasoning>b</reasoning> so A", Split("", "a <reasoning>b</reasoning> so A", True)),
        ("B\n<reasoning>a</reasoning>", Split("B", "a", False)),
        ("<think>\n\n</think>\n\nB", Split("B", "", False)),
        ("<|channel|>final<|message|>B<|return|>", Split("B", "", False)),
        ("analysiswe need B.assistantfinalB", Split("B", "we need B.", False)),
        ("## Thinking\na\n## Answer\nB", Split("B", "a", False)),
    ],
)
def test_irregular_blocks(reply, split):
    assert split_reasoning(reply) == split


@pytest.mark.parametrize("token", ["<|im_end|>", "<|eot_id|>", "<end_of_turn>", "</s>", "<|endoftext|>"])
def test_a_reply_ends_with_its_turn(token):
    assert split_reasoning(f"B{token}").text == "B"
    assert split_reasoning(f"B {token}\nuser\nAnd now? C{token}").text == "B"


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "B",
        "I think it is gout.",
        "Analysis: gout",
        "analysis of the fluid shows gout",
        "Sodium <130 and potassium >5",
        "<answer>B</answer>",
        "## Findings\nA rash.\n## Final Answer\nB",
        "Gout\n## Thinking\nThe toe hurts.",
    ],
)
def test_an_ordinary_reply_is_left_whole(reply):
    assert split_reasoning(reply) == Split(reply, "", False)
