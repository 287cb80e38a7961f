"""The user's choices that shape a benchmark's questions."""

from typing import Annotated, Any, Self

import msgspec
from msgspec import Meta, Struct

from hoofbeats.errors import InputError
from hoofbeats.records import Protocol

WHOLE_CASE = 100
_Percent = Annotated[int, Meta(ge=1, le=WHOLE_CASE)]


class Setup(Struct, frozen=True, kw_only=True):
    protocol: Protocol = "fair"
    data: str | None = None
    columns: dict[str, str] = {}
    """Our name for a column of the data, and the user's."""
    limit: Annotated[int, Meta(ge=1)] | None = None
    where: tuple[str, ...] = ()
    by: tuple[str, ...] = ()
    seed: int = 0
    repeats: Annotated[int, Meta(ge=1, le=1000)] = 1
    reveal: Annotated[tuple[_Percent, ...], Meta(min_length=1)] = (WHOLE_CASE,)
    reveal_tokenizer: str | None = None
    control: str | None = None
    prompt: str | None = None
    asking: bool = True
    """False where the replies exist already, so that the cases' text is not needed."""

    @classmethod
    def checked(cls, **options: Any) -> Self:
        """From options as a user gives them: None for the default, and one value where a list may stand."""
        given = {name: value for name, value in options.items() if value is not None}
        for name in given.keys() & {"data", "prompt"}:
            given[name] = str(given[name])
        for name in given.keys() & {"where", "by"}:
            given[name] = [given[name]] if isinstance(given[name], str) else list(given[name])
        if "reveal" in given:
            given["reveal"] = _percentages(given["reveal"])
        try:
            return msgspec.convert(given, cls)
        except msgspec.ValidationError as error:
            problem, _, place = str(error).partition(" - at `$.")
            raise InputError(f"--{place.split('[')[0].rstrip('`')}: {problem}.") from error


def _percentages(steps: Any) -> list[int]:
    listed = str(steps).replace(",", " ").split() if isinstance(steps, str | int | float) else steps
    try:
        return sorted({int(str(step).removesuffix("%")) for step in listed})
    except ValueError as error:
        raise InputError("--reveal takes whole percentages of each case, such as 20,40,60,80,100.") from error
