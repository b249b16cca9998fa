"""`python -m outcrop`."""

import os
import sys

# `-m` puts the current folder first on the path. That is the user's repository, whose code must never run.
if sys.path[0] == os.getcwd() != os.path.dirname(os.path.dirname(os.path.abspath(__file__))):
    del sys.path[0]

from outcrop.cli.main import run

run()
