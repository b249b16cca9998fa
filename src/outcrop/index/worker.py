"""The loop of a worker process."""

import faulthandler
import gc
import os
import pickle
import signal
import sys
from contextlib import suppress


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.setrecursionlimit(10_000)
    gc.disable()  # Collecting once for each task is much cheaper than as objects are made.
    import outcrop.index.extraction  # noqa: F401  (to be ready by the first task)

    gc.freeze()
    result: object = True
    with suppress(EOFError, OSError):
        while True:
            pickle.dump(result, sys.stdout.buffer, pickle.HIGHEST_PROTOCOL)
            sys.stdout.buffer.flush()
            result = None
            gc.collect(0)
            function, task, patience = pickle.load(sys.stdin.buffer)
            if patience:
                # This watchdog is a native thread, so it fires even while a parser holds the interpreter.
                faulthandler.dump_traceback_later(patience, exit=True)
            try:
                result = function(task)
            except Exception as error:
                result = error
            faulthandler.cancel_dump_traceback_later()
    os._exit(0)
