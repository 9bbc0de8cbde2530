"""Long work that outlives a rerun and leaves the server to other visitors.

Work is an iterator of results so far. Visitors' steps take turns on a few threads, which leave one core for pages.
A job stops when its tab closes or loses its connection, and can be continued if the tab comes back.
"""

import os
import threading
import weakref
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Generic, Protocol, TypeVar

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from shrinkdash.refusal import NO_MEMORY, Refusal
from shrinkdash.ui.widgets import show_refusal

_KEPT = 3  # of each kind, for each visitor
_REDRAW_SECONDS = 1.5
_WORKERS = ThreadPoolExecutor(min(max((os.cpu_count() or 1) - 1, 1), 4), "shrinkdash-job")


class SoFar(Protocol):
    """What work yields after each step."""

    @property
    def share_done(self) -> float: ...


Result = TypeVar("Result", bound=SoFar)


class Job(Generic[Result]):
    def __init__(self, steps: Iterator[Result], is_wanted: Callable[[], bool] = lambda: True) -> None:
        self.latest: Result | None = None
        self.error: Exception | None = None
        self.running = self.finished = False
        self._steps, self._is_wanted, self._queued, self._lock = steps, is_wanted, False, threading.Lock()

    def start(self) -> None:
        """A stopped job goes on from where it was."""
        with self._lock:
            self.running = not self.finished
            if not self._queued:
                self._queue()

    def stop(self) -> None:
        self.running = False

    def _queue(self) -> None:
        self._queued = self.running
        if self.running:
            # Only the visitor's session holds the job, so the work ends when that forgets it.
            _WORKERS.submit(_call_if_alive, weakref.WeakMethod(self._step))

    def _step(self) -> None:
        try:
            if self.running:
                self.latest = next(self._steps)
        except StopIteration:
            self.finished = True
        except Exception as error:  # the page raises it again
            self.error, self.finished = error, True
        with self._lock:
            if self.finished or not self._is_wanted():
                self.running = False
            self._queue()


def _call_if_alive(method: weakref.WeakMethod) -> None:
    if call := method():
        call()


def _tab_is_open() -> Callable[[], bool]:
    """Streamlit keeps a session for minutes after its tab has gone, so the connection is what tells."""
    context = get_script_run_ctx()
    assert context is not None
    return partial(runtime.get_instance().is_active_session, context.session_id)


def _jobs(kind: str) -> dict[Hashable, Job]:
    return st.session_state.setdefault(f"{kind}_jobs", {})


def find(kind: str, key: Hashable) -> Job | None:
    return _jobs(kind).get(key)


def is_busy(kind: str) -> bool:
    return any(job.running for job in _jobs(kind).values())


def start(kind: str, key: Hashable, make_steps: Callable[[], Iterator[Result]]) -> None:
    """A visitor runs one job of a kind at a time. Equal keys share their work."""
    jobs = _jobs(kind)
    job = jobs.pop(key, None)
    if job is None or job.error:
        job = Job(make_steps(), _tab_is_open())
    for other in jobs.values():
        other.stop()
    jobs[key] = job
    for oldest in list(jobs)[:-_KEPT]:
        del jobs[oldest]
    job.start()


def run_button(job: Job | None, label: str, start_it: Callable[[], None], key: str = "run") -> None:
    stopped = job is not None and not job.running and not job.finished
    needless = job is not None and not stopped and job.error is None
    # No callback here or below: Streamlit would keep it, and so the job and its data, until the visitor leaves.
    if st.button("Continue" if stopped else label, key=key, type="primary", disabled=needless):
        start_it()
        st.rerun()


def watch(job: Job[Result], show: Callable[[Result], None]) -> None:
    """A progress bar with Stop, above the results so far. Only this part redraws while the job runs."""
    was_running = job.running

    @st.fragment(run_every=_REDRAW_SECONDS if was_running else None)
    def redraw() -> None:
        if job.running != was_running:
            st.rerun()
        if isinstance(job.error, Refusal | MemoryError):
            show_refusal(job.error if isinstance(job.error, Refusal) else Refusal(NO_MEMORY))
        elif job.error:
            raise job.error
        latest = job.latest
        if not job.finished:
            share = latest.share_done if latest else 0.0
            text = f"Running: {share:.0%}" if was_running else f"Stopped at {share:.0%}. What has run is kept."
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                st.progress(share, text)
                if was_running and st.button("Stop", key=f"stop_{id(job)}"):
                    job.stop()
                    st.rerun()
        if latest:
            show(latest)

    redraw()
