"""Background work."""

import gc
import itertools
import threading

from shrinkdash.ui.jobs import Job
from tests.ui.waiting import until


def test_a_short_job_does_not_wait_for_a_long_one():
    endless, short = Job(itertools.count()), Job(iter(range(5)))
    endless.start()
    short.start()
    until(lambda: short.finished)
    assert (short.latest, endless.running) == (4, True)
    endless.stop()
    stopped_at = endless.latest
    endless.start()
    until(lambda: endless.latest > stopped_at + 1)
    endless.stop()


def test_work_ends_when_its_visitor_is_gone():
    closed = threading.Event()

    def work():
        try:
            yield from itertools.count(1)
        finally:
            closed.set()

    held = [Job(work())]
    held[0].start()
    until(lambda: held[0].latest)
    held.clear()
    gc.collect()
    until(closed.is_set)
    assert closed.is_set()


def test_a_failure_is_kept_with_the_results_before_it():
    job = Job(1 // number for number in (1, 0))
    job.start()
    until(lambda: job.finished)
    assert (job.latest, type(job.error)) == (1, ZeroDivisionError)


def test_work_pauses_while_it_is_not_wanted():
    wanted = [True, True, False]
    job = Job(itertools.count(1), lambda: wanted.pop(0))
    job.start()
    until(lambda: not job.running)
    assert (job.latest, job.finished) == (3, False)
