"""Clinicians' labels."""

import sqlite3

SCHEMA = ""


class LabelBook:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
