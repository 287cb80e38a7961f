"""Nested records, from YAML or from any table file that can hold them."""

from pathlib import Path
from typing import Any

from hoofbeats.errors import InputError
from hoofbeats.inputs.tables import kind_of, open_text, read_table, reading

YAML = (".yaml", ".yml")


def read_documents(path: Path) -> list[tuple[str, dict[str, Any]]]:
    """Each record with its place in the file. YAML may hold one, a list, a list under one key, or several documents."""
    if kind_of(path) not in YAML:
        return [(f"row {row.number}", dict(row.written)) for row in read_table(path, {})]
    records: list[Any] = []
    for document in filter(None, _yaml_documents(path)):
        is_wrapped = isinstance(document, dict) and len(document) == 1 and "steps" not in document
        inner = next(iter(document.values())) if is_wrapped else document
        records += inner if isinstance(inner, list) else [inner]
    for number, record in enumerate(records, 1):
        if not isinstance(record, dict):
            raise InputError(f"{path}, entry {number}: this is not a set of fields. Write each as NAME: VALUE.")
    return [(f"entry {number}", record) for number, record in enumerate(records, 1)]


def _yaml_documents(path: Path) -> list[Any]:
    import yaml

    try:
        with reading(path), open_text(path) as file:
            # Every value stays text: YAML would read the answer "No" as false, and the version 2.10 as 2.1.
            return list(yaml.load_all(file, yaml.BaseLoader))
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError(f"{path} is not YAML: {' '.join(str(error).split())[:300]}. Correct it there.") from error
