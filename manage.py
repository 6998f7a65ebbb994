#!/usr/bin/env python
"""Django's own commands, on the same data as `watchkeeper serve`."""

import sys

from django.core.management import execute_from_command_line

from watchkeeper import installation
from watchkeeper.failure import Failure

if __name__ == "__main__":
    try:
        installation.configure()
    except Failure as failure:
        sys.exit(str(failure))
    execute_from_command_line(sys.argv)
