"""Parquet, and Arrow as a file or as the stream that `datasets` saves."""

from pathlib import Path

import polars

from hoofbeats.errors import InputError
from hoofbeats.inputs.header import Numbered


def columnar_rows(path: Path) -> Numbered:
    with path.open("rb") as file:
        start = file.read(6)
    try:
        with path.open("rb") as file:
            if path.suffix.lower() == ".parquet":
                frame = polars.read_parquet(file)
            else:
                frame = polars.read_ipc(file) if start == b"ARROW1" else polars.read_ipc_stream(file)
    except (polars.exceptions.PolarsError, polars.exceptions.PanicException) as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"{path} is not a whole {path.suffix[1:].title()} file ({cause}). Save it again.") from error
    yield from enumerate(frame.iter_rows(named=True), 1)
