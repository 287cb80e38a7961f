"""Each chart of the report as a file."""

import re

from hoofbeats.comparison.analysis import analyse
from hoofbeats.exports.order import Export, Written
from hoofbeats.reporting.charting import charts, families
from hoofbeats.reporting.drawing import draw


def write_figures(export: Export) -> Written:
    """Into a folder. If `out` has the format's suffix, the first chart goes there and the rest beside it."""
    out, count = export.place, 0
    is_file = out.suffix.lower() == f".{export.format}"
    (out.parent if is_file else out).mkdir(parents=True, exist_ok=True)
    for family in families(analyse(export.study, export.questions)):
        heading = family.main.board.title
        for chart in charts(family, names_groups=export.include_cases or not family.main.lineup.first.private):
            count += 1
            words = re.sub(r"[^a-z0-9]+", "-", f"{heading} {chart.title}".lower()).strip("-")[:100]
            name = f"{count:02}-{words}.{export.format}"
            draw(
                chart,
                heading,
                out / name if not is_file else out if count == 1 else out.with_name(f"{out.stem}-{name}"),
            )
    return Written(count, "charts")
