"""Request in, reply out. Nothing here knows a benchmark."""

from hoofbeats.models.backend import Ability, Backend, Call, CannotSee, Rejected, TryAgain
from hoofbeats.models.providers import Provider, make_backend
from hoofbeats.models.spec import Model, ModelLike

__all__ = [
    "Ability",
    "Backend",
    "Call",
    "CannotSee",
    "Model",
    "ModelLike",
    "Provider",
    "Rejected",
    "TryAgain",
    "make_backend",
]
