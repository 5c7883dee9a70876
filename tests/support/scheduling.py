"""Whether this machine lets a test choose a scheduling policy, or a core."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest


def in_a_thread(work):
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(work).result()


def _may_choose():
    if sys.platform != "linux" or os.sched_getscheduler(0) != os.SCHED_OTHER:
        return False
    try:
        in_a_thread(lambda: os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0)))
    except OSError:
        return False
    return True


needs_policies = pytest.mark.skipif(
    not _may_choose(), reason="needs Linux, under its usual scheduling policy"
)


def _may_choose_cores():
    if sys.platform != "linux" or len(cores := os.sched_getaffinity(0)) < 2:
        return False
    try:
        in_a_thread(lambda: os.sched_setaffinity(0, {min(cores)}))
    except OSError:
        return False
    return True


needs_two_cores = pytest.mark.skipif(not _may_choose_cores(), reason="needs Linux and a choice of two cores")
