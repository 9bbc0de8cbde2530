"""Workspaces kept in memory between visits, each under a token that only its browser tab knows."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

from shrinkdash.workspace.workspace import Workspace

AWAY_SECONDS = 300  # an open tab is heard from every minute
MOST_AWAY = 200


@dataclass
class Kept:
    workspace: Workspace
    seen: float
    earlier: Workspace | None = None  # as it was before something was closed or replaced

    @property
    def workspaces(self) -> list[Workspace]:
        return [self.workspace, *filter(None, [self.earlier])]


class Keeper:
    """The clock is the wall's, since a monotonic one stands still while a laptop sleeps."""

    def __init__(self, hours: float, most_bytes: float, clock: Callable[[], float] = time.time) -> None:
        self.hours, self._most_bytes, self._clock = hours, most_bytes, clock
        self._kept: dict[str, Kept] = {}
        self._lock = threading.Lock()

    def find(self, token: str) -> Kept | None:
        with self._lock:
            if (kept := self._kept.get(token)) is None or self._has_expired(kept):
                return None
            kept.seen = self._clock()
            return kept

    def keep(self, token: str, workspace: Workspace) -> Kept:
        with self._lock:
            kept = self._kept[token] = Kept(workspace, self._clock())
            return kept

    def _has_expired(self, kept: Kept) -> bool:
        return self._clock() - kept.seen > 3600 * self.hours

    def tidy(self) -> None:
        """Of tabs that are away, keep only files and settings, and only the latest that fit in the allowance."""
        with self._lock:
            room, places = self._most_bytes, MOST_AWAY
            for token, kept in sorted(self._kept.items(), key=lambda item: -item[1].seen):
                if self._has_expired(kept):
                    del self._kept[token]
                elif self._clock() - kept.seen > AWAY_SECONDS:
                    size = sum(file.size for file in {file for one in kept.workspaces for file in one.files})
                    if size and size <= room and places:
                        room, places = room - size, places - 1
                        for workspace in kept.workspaces:
                            workspace.release()
                    else:
                        del self._kept[token]
