"""What every HTTP model shares: its address, its key, and one way to send JSON."""

import json
import os
import re
from collections.abc import Mapping
from functools import cache
from typing import Any, ClassVar, TypeVar
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp
import msgspec

from hoofbeats.errors import HoofbeatsError, InputError
from hoofbeats.models.backend import Ability, Backend, Call, Rejected, TryAgain
from hoofbeats.models.hosted.faults import CaseOutcome, fault, images_allowed
from hoofbeats.models.hosted.pictures import Allowance, ImageLimits, size_in_base64
from hoofbeats.models.hosted.replicas import Replicas
from hoofbeats.models.prices import Tariff
from hoofbeats.models.spec import Model, checked_url, is_this_machine
from hoofbeats.records import Finish, Generate, Message, Reply

DEFAULT_TIMEOUT = 600.0
LARGEST_RESPONSE = 64 * 2**20
_SHORTEST_REAL_KEY = 16
_Shape = TypeVar("_Shape")


class HostedModel(Backend):
    abilities = frozenset({Ability.FREE_TEXT, Ability.IMAGES})
    default_concurrency = 16
    image_limits = ImageLimits()
    pasted_endings: ClassVar[tuple[str, ...]] = ()
    """What users leave on the end of an address, and our routes add again."""
    free_route = "/models"
    """A GET that checks the key and costs nothing."""
    default_url: ClassVar[str | None] = None
    url_variable: ClassVar[str | None] = None
    key_variables: ClassVar[tuple[str, ...]] = ()

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self.name = model.name
        self.own_server = model.url is not None
        url = model.url or self.usual_url()
        if not url:
            variable = f"Set {self.url_variable}, or write" if self.url_variable else "Write"
            raise InputError(f"{self.label} needs an address. {variable} {model.provider}:{model.name}@URL.")
        self.addresses = [*dict.fromkeys(map(self._base, (checked_url(url), *(self.settings.replicas or ()))))]
        self.url = self.addresses[0]
        self.identity["endpoint"] = f"group:{self.settings.group}" if self.settings.group else self.url
        self.concurrency = self.settings.concurrency or self.default_concurrency * len(self.addresses)
        self.tariff = Tariff(model)
        if self.settings.max_images:
            self.image_limits = self.image_limits._replace(most=self.settings.max_images)
        self._key_variable, self.key = self._find_key()
        self._replicas = Replicas(self.addresses)
        self._allowance = Allowance()
        self._session: aiohttp.ClientSession | None = None

    def usual_url(self) -> str | None:
        return os.environ.get(self.url_variable or "") or self.default_url

    def require_key(self) -> None:
        if self._key_variable and not self.key:
            raise InputError(f"{self.label} needs a key. Set the environment variable {self._key_variable}.")

    def headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.key}"} if self.key else {}

    async def exchange(self, call: Call) -> Reply:
        """Put a call into this provider's format and read what comes back."""
        raise NotImplementedError

    async def reply(self, call: Call) -> Reply:
        images = call.request.images if isinstance(call.request, Generate) else ()
        try:
            if not images:
                return await self.exchange(call)
            async with self._allowance.holding(self.check_images(call)):
                return await self.exchange(call)
        except CaseOutcome as outcome:
            return outcome_as_reply(outcome, len(images))

    def check_images(self, call: Call) -> int:
        """The bytes that a call's images take, if the provider's limits allow them."""
        images = call.request.images if isinstance(call.request, Generate) else ()
        size = size_in_base64(images)
        if (fitting := self.image_limits.fitting(images, size)) < len(images):
            raise CaseOutcome(Finish.TOO_LONG, f"at most {fitting} images fit in a request, not {len(images)}")
        return size

    def sampling(self, call: Call) -> dict[str, Any]:
        """The sampling settings that someone asked for. The rest are left to the server."""
        assert isinstance(call.request, Generate)
        settings = self.settings
        return without_none(
            max_tokens=call.output_cap or self.output_limit(call.request),
            temperature=settings.temperature_for(call.request.temperature),
            top_p=settings.top_p,
            seed=None if settings.seed is None else settings.seed + call.repeat,
        )

    def conversation(self, request: Generate) -> tuple[Message, ...]:
        system = self.settings.system
        return (Message("system", system), *request.messages) if system else request.messages

    def with_extras(self, sent: dict[str, Any]) -> dict[str, Any]:
        return _merged(sent, self.settings.body or {})

    async def probe(self, path: str, shape: type[_Shape]) -> _Shape:
        """GET a fact about the server. A gateway may not pass the route on; the shape's defaults then stand."""
        _, _, text = await self._request(path, None)
        try:
            return msgspec.json.decode(text, type=shape)
        except msgspec.DecodeError:
            return shape()

    async def send(
        self, path: str, shape: type[_Shape], body: bytes | aiohttp.FormData | dict[str, Any] | None
    ) -> _Shape:
        """POST a body, or GET if there is none, and return the response in the given shape."""
        status, headers, text = await self._request(path, body)
        return self.decoded(status, headers, text, shape)

    def decoded(self, status: int, headers: Mapping[str, str], text: str, shape: type[_Shape]) -> _Shape:
        if status != 200:
            raise self._fault(status, headers, text)
        try:
            parsed = json.loads(text)
            if error := _error_inside(parsed):
                code = error.get("code") if isinstance(error, dict) else None
                raise self._fault(code if isinstance(code, int) else 502, headers, json.dumps({"error": error}))
            return msgspec.convert(parsed, shape)
        except (ValueError, RecursionError) as error:
            raise TryAgain(f"the response could not be read ({error})") from error

    async def download(self, path: str) -> str:
        """GET a file, however large."""
        status, headers, text = await self._request(path, None, largest=None)
        if status != 200:
            raise self._fault(status, headers, text)
        return text

    async def check(self) -> None:
        try:
            status, headers, text = await self._request(self.free_route, None)
        except (TryAgain, Rejected) as error:
            if isinstance(error, TryAgain) and error.unreachable:
                raise HoofbeatsError(f"{self.label}: {error}. Check that the server is running.") from error
            return
        # A key may be allowed to call models but not to list them.
        if status == 401 and "scope" not in text:
            raise self._fault(status, headers, text)

    async def disconnect(self) -> None:
        if self._session:
            await self._session.close()
            self._session = None
        self._allowance = Allowance()

    async def _request(self, path: str, body: Any, largest: int | None = LARGEST_RESPONSE) -> tuple[int, Any, str]:
        """A replica's failure costs the call no attempt while another can take it."""
        data = msgspec.json.encode(body) if isinstance(body, dict) else body
        for others_left in reversed(range(len(self.addresses))):
            with self._replicas.least_busy() as url:
                try:
                    response = await self._request_from(url, path, data, largest)
                except TryAgain:
                    if not (self._replicas.rest(url) and others_left):
                        raise
                    continue
            if response[0] < 500 or not (self._replicas.rest(url) and others_left):
                break
        return response

    async def _request_from(self, url: str, path: str, data: Any, largest: int | None) -> tuple[int, Any, str]:
        timeout = self.settings.timeout or DEFAULT_TIMEOUT
        self._session = self._session or aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0),
            headers=self.headers(),
            timeout=aiohttp.ClientTimeout(total=timeout, sock_connect=20),
            cookie_jar=aiohttp.DummyCookieJar(),
        )
        if isinstance(data, bytes):
            data = aiohttp.BytesPayload(data, content_type="application/json")
        method = "GET" if data is None else "POST"
        content = bytearray()
        try:
            async with self._session.request(
                method, url + path, data=data, allow_redirects=False, proxy=_proxy_for(url)
            ) as response:
                async for chunk in response.content.iter_any():
                    content += chunk
                    if largest and len(content) > largest:
                        raise Rejected(f"the response is larger than {largest >> 20} MB")
        except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError) as error:
            raise TryAgain(f"cannot reach {url} ({error})", unreachable=True) from error
        except TimeoutError as error:
            raise TryAgain(f"no reply in {timeout:g} s (the model setting timeout=SECONDS allows more)") from error
        except aiohttp.ClientError as error:
            # Not the error's own text, which can repeat the request's headers or a proxy's password.
            raise TryAgain(f"the connection broke ({type(error).__name__})") from error
        text = content.decode(errors="replace")
        # Servers echo keys. A short stand-in such as "EMPTY" could also be a word of a reply.
        if self.key and (response.status != 200 or len(self.key) >= _SHORTEST_REAL_KEY):
            text = text.replace(self.key, "[key]")
        return response.status, response.headers, text

    def _fault(self, status: int, headers: Any, text: str) -> Exception:
        advice = (
            f"Check {self._key_variable}, and that it may use this model."
            if self._key_variable
            else "Put its key in an environment variable and name that with --api-key-env."
        )
        return fault(status, headers, text, label=self.label, key_advice=advice)

    def _find_key(self) -> tuple[str | None, str]:
        named = self.settings.api_key_env
        if named and not re.fullmatch(r"[A-Za-z_]\w{0,63}", named):
            raise InputError("--api-key-env takes the name of an environment variable, not the key itself.")
        # A server that the spec names must never be handed the provider's key.
        variables = (named,) if named else () if self.own_server else self.key_variables
        for variable in variables:
            if key := os.environ.get(variable, "").strip():
                if not (key.isascii() and key.isprintable()):
                    raise InputError(f"{variable} holds characters that no key has. Copy the key again.")
                return variable, key
        return next(iter(variables), None), ""

    def _base(self, url: str) -> str:
        for ending in self.pasted_endings:
            url = url.removesuffix(ending)
        return url


def outcome_as_reply(outcome: CaseOutcome, images: int) -> Reply:
    is_over = outcome.finish is Finish.TOO_LONG and images > 1
    limit = images_allowed(str(outcome), images) if is_over else None
    return Reply(finish=outcome.finish, detail=str(outcome), image_limit=limit)


def without_none(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def _merged(base: dict[str, Any], extra: dict[str, Any]) -> dict[str, Any]:
    merged = {**base, **extra}
    for name in base.keys() & extra.keys():
        if isinstance(base[name], dict) and isinstance(extra[name], dict):
            merged[name] = _merged(base[name], extra[name])
    return merged


def _error_inside(parsed: Any) -> Any:
    """A failure after generation has begun arrives as a 200, at the top or inside a choice."""
    if not isinstance(parsed, dict):
        return None
    choices = parsed.get("choices")
    first = choices[0] if isinstance(choices, list) and choices and isinstance(choices[0], dict) else {}
    return parsed.get("error") or first.get("error") or first.get("finish_reason") == "error"


@cache
def _proxy_for(url: str) -> str | None:
    """Looked up once: aiohttp's own look-up costs a thread hop for every call."""
    parts = urlsplit(url)
    host = parts.hostname or ""
    return None if is_this_machine(host) or proxy_bypass(host) else getproxies().get(parts.scheme)
