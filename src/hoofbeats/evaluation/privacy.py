"""The user's own cases leave this machine only for a host that the user has named."""

from collections.abc import Collection
from urllib.parse import urlsplit

from hoofbeats.benchmarks.base import Source
from hoofbeats.errors import InputError
from hoofbeats.models import Backend
from hoofbeats.models.spec import is_this_machine


def check_destination(source: Source, backend: Backend, allowed_hosts: Collection[str]) -> None:
    for address in backend.addresses if source.private else ():
        check_host(address, backend.label, allowed_hosts)


def check_host(address: str, sender: str, allowed_hosts: Collection[str]) -> None:
    host = _host_in(address) or ""
    if not is_this_machine(host) and host not in map(_host_in, allowed_hosts):
        raise InputError(
            f"Your own cases are private, and {sender} would send them to {host}. "
            f"If that is permitted, add --allow-host {host}."
        )


def _host_in(text: str) -> str | None:
    """A host, however much of an address was pasted with it."""
    try:
        return urlsplit(text.strip() if "//" in text else f"//{text.strip()}").hostname or text
    except ValueError:
        return None
