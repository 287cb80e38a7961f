"""The same prompts through Inspect. Usage: inspect_choice.py PROMPTS URL CONCURRENCY; it prints the accuracy."""

import os
import sys

import inspect_ai
from inspect_ai.dataset import FieldSpec, json_dataset
from inspect_ai.scorer import exact

prompts, url, concurrency = sys.argv[1:]
os.environ["LOCAL_API_KEY"] = "none"
task = inspect_ai.Task(json_dataset(prompts, FieldSpec(input="prompt", target="target", id="id")), scorer=exact())
(log,) = inspect_ai.eval(
    task, model="openai-api/local/instant", model_base_url=url, max_connections=int(concurrency), display="none"
)
print(log.results.scores[0].metrics["mean"].value)
