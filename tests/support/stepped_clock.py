"""`watchkeeper`, with a wall clock that SIGUSR1 sets back an hour and SIGUSR2 forward."""

import signal
import time

import time_machine

from watchkeeper.cli import app

with time_machine.travel(time.time()) as clock:
    signal.signal(signal.SIGUSR1, lambda *_: clock.shift(-3600))
    signal.signal(signal.SIGUSR2, lambda *_: clock.shift(3600))
    app()
