"""The loop of a worker process."""

import faulthandler
import gc
import os
import pickle
import signal
import sys
from contextlib import suppress
from importlib import import_module

_ORPHAN_PATIENCE = 3
"""The parent ends a task that takes too long. In case the parent is gone, the worker does at this multiple of that."""


def serve() -> None:
    """The first argument names a module to import, so as to be ready by the first task."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.setrecursionlimit(10_000)
    gc.disable()  # Collecting once for each task is much cheaper than as objects are made.
    import_module(sys.argv[1])
    gc.freeze()
    # Not sys.stdout.buffer: under PYTHONUNBUFFERED that is raw, and pickle ignores a short write to it.
    results = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # Whatever else prints must miss the pipe.
    result: object = True
    with suppress(EOFError, OSError):
        while True:
            pickle.dump(result, results, pickle.HIGHEST_PROTOCOL)
            results.flush()
            result = None
            gc.collect(0)
            function, task, patience = pickle.load(sys.stdin.buffer)
            # This watchdog is a native thread, so it fires even while a parser holds the interpreter.
            faulthandler.dump_traceback_later(patience * _ORPHAN_PATIENCE, exit=True)
            try:
                result = function(task)
            except Exception as error:
                result = error
            faulthandler.cancel_dump_traceback_later()
    os._exit(0)
