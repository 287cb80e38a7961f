"""The one place that schedules, retries, saves and resumes calls."""

from hoofbeats.engine.episodes import Engine, Job, Work, replay
from hoofbeats.engine.progress import Progress

__all__ = ["Engine", "Job", "Progress", "Work", "replay"]
