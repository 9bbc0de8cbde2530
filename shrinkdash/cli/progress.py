"""Saying what a long command is doing."""

import sys

LARGE_BYTES = 50_000_000  # progress is shown for larger inputs


class Stages:
    def __init__(self, input_bytes: int) -> None:
        self._shown, self._tenths = input_bytes > LARGE_BYTES, -1

    def say(self, stage: str) -> None:
        if self._shown:
            print(f"{stage}...", file=sys.stderr)

    def written(self, share: float) -> None:
        if int(10 * share) > self._tenths:
            self._tenths = int(10 * share)
            self.say(f"Writing, {10 * self._tenths}%")
