"""Files of replies that were made elsewhere."""

from collections.abc import Collection
from pathlib import Path

from hoofbeats.inputs.tables import Columns, Row, read_table

_COLUMNS = {
    "id": ("_id", "case_id", "sample_id", "item_id", "row"),
    "response": ("model_answer", "reply", "answer", "prediction", "output"),
}


def read_predictions(path: Path, known_ids: Collection[str], extra: Columns | None = None) -> dict[str, Row]:
    """Each row by its id. An id that is repeated, or that the data does not have, is an error."""
    rows: dict[str, Row] = {}
    for row in read_table(path, {**_COLUMNS, **(extra or {})}):
        name = row.text("id").strip()
        if name not in known_ids:
            example = next(iter(known_ids))
            raise row.error(f"the data has no id '{name[:60]}' (its ids look like '{example}'). Check --data.")
        if name in rows:
            raise row.error(f"the id '{name}' is also in row {rows[name].number}. Keep one reply for each case.")
        rows[name] = row
    return rows
