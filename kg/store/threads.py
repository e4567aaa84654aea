"""A store's file, read by many threads at once."""

import threading
from pathlib import Path
from typing import Any

from kg.store.database import Database


class PerThread:
    """Stands in for a Database. Each thread gets its own, so one's slow query holds up no other.

    A view does not depend on its connection, so the threads can still share snapshots.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._own = threading.local()

    def __getattr__(self, name: str) -> Any:
        if not hasattr(self._own, "db"):
            self._own.db = Database(self.path)
        return getattr(self._own.db, name)
