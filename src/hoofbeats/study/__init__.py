"""The one SQLite file that holds a study's replies and results."""

from hoofbeats.study.file import DEFAULT_FOLDER, Study
from hoofbeats.study.replies import ReplyLog, ReplySummary
from hoofbeats.study.scores import ScoreBook

__all__ = ["DEFAULT_FOLDER", "ReplyLog", "ReplySummary", "ScoreBook", "Study"]
