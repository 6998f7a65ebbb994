"""`make bench` prints Markdown. PostgreSQL and the Redis relay need DATABASE_URL and REDIS_URL.

Name sections or a store to run only those: `make bench ARGS="replay http sqlite"`.
"""

import os
import resource
import subprocess
import sys
from collections.abc import Iterator
from functools import cache

from benchmarks.rig import Row, installation

SECTIONS = (
    *("replay", "scaling", "http", "explain", "crowding", "copy", "hall", "pages"),
    *("streams", "bells", "homebrew", "reach", "memory", "proof"),
)
STORES = ("sqlite", "postgresql")


def measure(sections: list[str], relay_redis: str) -> Iterator[Row]:
    from watchkeeper import installation

    installation.configure()
    installation.migrate()
    from benchmarks import (
        bells,
        crowding,
        hall,
        homebrew,
        load,
        long_game,
        memory,
        pages,
        reach,
        readings,
        replay,
        running_copy,
        scaling,
        streams,
    )
    from campaigns.models import Campaign

    played = cache(long_game.build)
    if "bells" in sections:  # First, while no other campaign has a bell coming.
        yield from bells.at_once()
        yield from bells.shared() if os.environ["REDIS_URL"] else ()
    if "homebrew" in sections:
        yield from homebrew.bells()
    if "http" in sections:
        yield from load.rates()
        yield from readings.states()
    if "copy" in sections and not os.environ["DATABASE_URL"]:  # Only a laptop keeps one.
        yield from running_copy.cost()
    if "hall" in sections:
        yield from hall.taps()
    if "pages" in sections:
        yield from pages.sizes()
    if "streams" in sections:
        yield from streams.holding(relay_redis)
    if "reach" in sections and not os.environ["DATABASE_URL"]:  # It uses no database.
        yield from reach.reachable()
    if "replay" in sections:
        yield from replay.rates(played(100_000))
    if "memory" in sections:
        yield from memory.peaks(played(100_000), played(1_000_000))
    if "proof" in sections and not os.environ["DATABASE_URL"]:  # It uses no database.
        yield from memory.proofs(played(20_000), played(100_000))
    if "explain" in sections:
        yield from readings.explanations(played(100_000))
    if "scaling" in sections:  # These come last, since they add rulings.
        yield from scaling.times(played(1000), played(100_000))
    if "crowding" in sections:
        yield from crowding.rulings(Campaign.objects.get(pk=played(100_000).pk))
        yield from crowding.heavy_reads()


def main(asked: list[str]) -> None:
    sections = [each for each in SECTIONS if each in asked] or list(SECTIONS)
    if "BENCHMARK_RELAY" in os.environ:  # Django takes one database a process.
        for row in measure(sections, os.environ["BENCHMARK_RELAY"]):
            print(f"| {' | '.join(row)} |", flush=True)
        return
    if unknown := set(asked) - {*SECTIONS, *STORES}:
        sys.exit(f"Unknown: {', '.join(unknown)}. Choose from {', '.join(SECTIONS + STORES)}.")
    resource.setrlimit(resource.RLIMIT_NOFILE, (4096, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
    available = STORES if os.environ.get("DATABASE_URL") and os.environ.get("REDIS_URL") else STORES[:1]
    for store in [each for each in STORES if each in asked] or available:
        print(f"\n| On {store} | Ours | Reference | Ratio | Target |\n|---|---|---|---|---|", flush=True)
        with installation(store) as env:
            env["BENCHMARK_RELAY"] = os.environ.get("REDIS_URL", "")
            subprocess.run([sys.executable, "-m", "benchmarks", *sections], env=env, check=True)


main(sys.argv[1:])
