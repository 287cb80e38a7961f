"""Loads a checkpoint's tokenizer and weights."""

from typing import Any

import torch
import transformers
from transformers import AutoModelForCausalLM, AutoModelForImageTextToText, AutoProcessor, AutoTokenizer

from hoofbeats.errors import InputError
from hoofbeats.neural.checkpoints import Checkpoint


def load_tokenizer(base: Checkpoint, adapter: Checkpoint | None) -> Any:
    """An adapter's own tokenizer wins: fine-tuning often adds tokens or a chat template."""
    owner = adapter if adapter and _has_tokenizer(adapter) else base
    return AutoTokenizer.from_pretrained(owner.source, revision=owner.commit, trust_remote_code=False)


def load_processor(base: Checkpoint, tokenizer: Any) -> Any:
    processor = AutoProcessor.from_pretrained(base.source, revision=base.commit, trust_remote_code=False)  # type: ignore[no-untyped-call]
    if len(tokenizer) > len(processor.tokenizer):
        processor.tokenizer = tokenizer
    return processor


def load_weights(base: Checkpoint, adapter: Checkpoint | None, config: Any, device: str, dtype: str) -> Any:
    if config.is_encoder_decoder:
        raise InputError(f"{base.source} is an encoder-decoder model. hf: runs decoder-only language models.")
    text_only = not hasattr(config, "vision_config") and type(config) in transformers.MODEL_FOR_CAUSAL_LM_MAPPING
    kind: Any = AutoModelForCausalLM if text_only else AutoModelForImageTextToText
    model, report = kind.from_pretrained(
        base.source,
        revision=base.commit,
        dtype=getattr(torch, dtype),
        # "auto" spreads the layers over every GPU.
        device_map="auto" if device == "cuda" else device,
        trust_remote_code=False,
        output_loading_info=True,
    )
    if report["missing_keys"]:
        raise InputError(
            f"{base.source} lacks weights that a language model needs, such as {min(report['missing_keys'])}; "
            "they would be random. Name a complete text-generation checkpoint."
        )
    return (_adapted(model, adapter, dtype) if adapter else model).eval()


def _adapted(model: Any, adapter: Checkpoint, dtype: str) -> Any:
    from peft import PeftModel

    quantised = getattr(model, "is_quantized", False)
    wrapped = PeftModel.from_pretrained(model, adapter.source, revision=adapter.commit)
    if wrapped.active_peft_config.is_prompt_learning:
        raise InputError(f"{adapter.source} is a prompt-tuning adapter. Use LoRA or another that changes weights.")
    # Merging is faster, but in fewer bits it would round much of the adapter away.
    return wrapped.merge_and_unload() if dtype == "float32" and not quantised else wrapped.get_base_model()


def _has_tokenizer(checkpoint: Checkpoint) -> bool:
    from transformers.utils.hub import cached_file

    try:
        return cached_file(checkpoint.source, "tokenizer_config.json", revision=checkpoint.commit) is not None
    except OSError:
        return False
