"""`python -m benchmarks`: prints Markdown. PostgreSQL is measured if DATABASE_URL and REDIS_URL are set."""

import os
import resource

from benchmarks import streams
from benchmarks.rig import installation, serving

resource.setrlimit(resource.RLIMIT_NOFILE, (4096, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
for store in ("sqlite", *(["postgresql"] if os.environ.get("DATABASE_URL") else [])):
    print(f"\n| On {store} | Ours | Reference | Ratio | Target |\n|---|---|---|---|---|")
    with installation(store) as env, serving(env) as server:
        for row in streams.holding(server):
            print(f"| {' | '.join(row)} |", flush=True)
