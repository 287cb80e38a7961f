"""A built set's data card, which also tells the Hub's `datasets` library which file to load."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from hoofbeats.building.outputs import BuiltSet

_CARD = """\
---
configs:
- config_name: default
  data_files:
  - split: test
    path: cases.parquet
---

# A diagnostic benchmark of {count:,} cases

Built on {made} with hoofbeats {version}. For research, not for patient care.
{privacy}
## Flow

{flow}

## Exclusions

{exclusions}

## Method

{settings}

The diagnoses and cuts were made by {maker}; a diagnosis that a table supplied was kept. {checked}

## Redaction

{redactions:,} identifiers were redacted with Presidio. Some will have been missed: this is no legal de-identification.

## Disciplines, inferred from the diagnoses

{disciplines}

## Licences

Each row has its own `licence` and `citation`. A citation's title often names the diagnosis, so show it to no model.

{licences}
"""


def data_card(built: BuiltSet) -> str:
    manifest, cases = built.manifest, built.standing
    return _CARD.format(
        count=len(cases),
        made=manifest.made,
        version=manifest.version,
        privacy="\n**It holds private records. Share it only as you would share them.**\n" * manifest.private,
        flow=_table("stage", "cases", built.flow),
        exclusions=_counted("reason", (exclusion.reason for exclusion in built.every_exclusion)),
        settings=_table(
            "setting", "value", {name: value for name, value in manifest.settings.items() if value is not None}
        ),
        maker=f"a model ({_plain(model)})" if (model := manifest.settings.get("model")) else "rules",
        checked=f"People have checked {len(manifest.verdicts):,} cases in `hoofbeats review`.",
        redactions=sum(manifest.redactions.values()),
        disciplines=_counted("discipline", (case.discipline for case in cases)),
        licences=_counted("licence", (case.licence or "not stated" for case in cases)),
    )


def _counted(heading: str, values: Iterable[str]) -> str:
    return _table(heading, "cases", dict(Counter(values).most_common(40)))


def _table(key: str, value: str, rows: Mapping[str, object]) -> str:
    lines = [f"| {_plain(name)} | {_plain(cell)} |" for name, cell in rows.items()]
    return "\n".join([f"| {key} | {value} |", "|---|---|", *lines]) if lines else "None."


def _plain(cell: object) -> str:
    return re.sub(r"[\\|*`<>\[\]]", r"\\\g<0>", " ".join(str(cell).split()))
