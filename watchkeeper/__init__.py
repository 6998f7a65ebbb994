"""The Django project, the command line and the simulator."""

import gc

# For every process: loading the rulesets, replaying and large bells make many objects, and little garbage.
gc.set_threshold(20_000)
