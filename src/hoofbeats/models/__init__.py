"""Request in, reply out. Nothing here knows a benchmark."""

from hoofbeats.models.backend import Ability, Backend, Call, Rejected, TryAgain
from hoofbeats.models.providers import PROVIDERS, make_backend
from hoofbeats.models.spec import Model, ModelLike

__all__ = [
    "PROVIDERS",
    "Ability",
    "Backend",
    "Call",
    "Model",
    "ModelLike",
    "Rejected",
    "TryAgain",
    "make_backend",
]
