"""A checkpoint's Transformers configuration."""

from typing import Any

import transformers

from hoofbeats.errors import InputError
from hoofbeats.neural.checkpoints import Checkpoint


def load_config(checkpoint: Checkpoint) -> Any:
    """Every load begins here, so this is also where the library's own chatter is turned off."""
    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        return transformers.AutoConfig.from_pretrained(
            checkpoint.source, revision=checkpoint.commit, trust_remote_code=False
        )
    except (OSError, ValueError) as error:
        raise InputError(
            f"Transformers cannot load {checkpoint.source} ({str(error).splitlines()[0]}). "
            "Code that comes with a checkpoint is never run: serve such a model with vLLM."
        ) from error
