"""Sorts a server's errors: wait and retry, one case's outcome, or stop the run."""

import json
import math
import re
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime

from hoofbeats.errors import HoofbeatsError
from hoofbeats.models.backend import CannotSee, Rejected, TryAgain
from hoofbeats.records import Finish

LONGEST_WAIT = 600
"""Seconds. A server that asks for a longer wait has in effect run out of quota."""


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


_SPENT = _any_of(
    "insufficient_quota",
    "credit.balance",
    "spend_limit",
    "billing_hard_limit",
    "usage limits",
    "PerDay",
    "per.day",
)
_BAD_KEY = _any_of("API.key not valid", "API_KEY_INVALID", "valid API key", "invalid_api_key")
_UNKNOWN_MODEL = _any_of(
    "model_not_found",
    "DeploymentNotFound",
    "not a valid model",
    "unknown model",
    r"model\b.{0,120}\b(does not exist|not found)",
)
_FILTERED = _any_of(
    "content.filter",
    "content_policy",
    "ResponsibleAIPolicy",
    "invalid_prompt",
    "flagged",
    "PROHIBITED_CONTENT",
)
_TOO_LONG = _any_of(
    "context_length_exceeded",
    "string_above_max_length",
    "exceed_context_size",
    "maximum (context|model) length",
    "(prompt|input) is too long",
    r"(exceed|longer than).{0,40}context",
    "exceeds the maximum number of tokens",
)
_TOO_MANY_IMAGES = _any_of(
    "too many images", r"(at most|maximum of|up to|exceeded?|limit of) \d+ image", r"image.{0,60}exceed"
)
_IMAGE_COUNT = re.compile(
    r"(?:at most|maximum of|up to|limit of) (\d+) image|images.{0,40}(?:max|limit)\D{0,24}(\d+)", re.I
)
_NO_IMAGES = _any_of(
    r"(not|n't) support\w* (image|vision|multimodal)",
    r"image\w* (inputs? )?(is |are )?(not|only) supported",
    "not a multi-?modal model",
    "missing data required for image input",
    "endpoints found that support image",
    "at most 0 image",
)
_BAD_SETTING = _any_of(
    "unsupported_(parameter|value)",
    "unknown_parameter",
    "unrecognized request argument",
    "extra inputs are not permitted",
    r"\b(temperature|top_p|reasoning_effort|max_tokens|max_completion_tokens)\b",
)


class CaseOutcome(Exception):
    """The server will not take this case. That is a result, and the run goes on."""

    def __init__(self, finish: Finish, detail: str) -> None:
        super().__init__(detail)
        self.finish = finish


def fault(status: int, headers: Mapping[str, str], body: str, *, label: str, key_advice: str) -> Exception:
    """The exception that an error response calls for."""
    said = f"HTTP {status}: {_message(body)}"
    body = body[:20_000]
    wait = _asked_wait(headers)

    def fatal(cause: str, remedy: str) -> HoofbeatsError:
        return HoofbeatsError(f"{label}: {cause} ({said}). {remedy}")

    if 300 <= status < 400:
        return fatal("the server redirects, and redirects are not followed", "Give its final address.")
    if _NO_IMAGES.search(body):
        return CannotSee(f"{label} cannot see images ({said}).")
    if status in (400, 403) and _FILTERED.search(body):
        return CaseOutcome(Finish.FILTERED, said)
    spent = status in (400, 403, 429) and _SPENT.search(body)
    if spent or (status == 402 and wait is None) or (wait or 0) > LONGEST_WAIT:
        return fatal("the quota or credit is spent", "Add credit or wait for the reset, then run the same command.")
    if status in (401, 403) or (status == 400 and _BAD_KEY.search(body)):
        return fatal("the server refused the key", key_advice)
    if status == 404 or (status == 400 and _UNKNOWN_MODEL.search(body)):
        return fatal(
            "the server does not know this model or address",
            "Check the model's name and that it is installed there; an OpenAI-compatible address usually ends in /v1.",
        )
    if status == 413 or (status != 429 and (_TOO_LONG.search(body) or _TOO_MANY_IMAGES.search(body))):
        return CaseOutcome(Finish.TOO_LONG, said)
    passing = status in (402, 408, 409, 429) or status >= 500
    if {"true": True, "false": False}.get(headers.get("x-should-retry", ""), passing):
        return TryAgain(said, after=wait, rate_limited=status in (429, 503, 529))
    if _BAD_SETTING.search(body):
        return fatal(
            "the server refused a setting",
            "Change it after the model's name, as in NAME,max_tokens=4096; temperature=default sends no temperature.",
        )
    return Rejected(said)


def images_allowed(complaint: str, sent: int) -> int:
    """The number that a server names, or else a quarter fewer than it refused."""
    named = _IMAGE_COUNT.search(complaint)
    return min(int(named[1] or named[2]), sent - 1) if named else sent * 3 // 4


def _message(body: str) -> str:
    """The human part of an error body, on one line."""
    try:
        found = json.loads(body)
    except (ValueError, RecursionError):
        found = body
    if isinstance(found, list) and found:
        found = found[0]
    for key in ("error", "detail", "message"):
        if isinstance(found, dict) and found.get(key):
            found = found[key]
    return " ".join(str(found)[:400].split()).rstrip(".") or "no message"


def _asked_wait(headers: Mapping[str, str]) -> float | None:
    for name, scale in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
        try:
            seconds = float(headers.get(name, "")) * scale
        except ValueError:
            continue
        if math.isfinite(seconds):
            return max(0.0, seconds)
    try:
        return max(0.0, parsedate_to_datetime(headers.get("retry-after", "")).timestamp() - time.time())
    except ValueError:
        return None
