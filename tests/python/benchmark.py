"""./run python tests/python/benchmark.py INPUT [BACKEND]: what a call costs beyond the engine."""

import statistics
import sys
import time

import tracklens

events = list(tracklens.open(sys.argv[1], backend=sys.argv[2] if len(sys.argv) > 2 else None)[:16])
uses = {
    "reconstruct(event)": lambda event, _: tracklens.reconstruct(event, cache=False),
    "with a new cut": lambda event, turn: tracklens.reconstruct(event, set={"ptCut": 0.5 + turn / 1e3}, cache=False),
    "and its tracks": lambda event, _: (result := tracklens.reconstruct(event, cache=False), result.tracks)[0],
}
print(f"{'median, ms':20}{'engine':>8}{'more':>8}")
for name, use in uses.items():
    engine, more = [], []
    for turn in range(max(10, 100 // len(events))):
        for event in events:
            start = time.perf_counter()
            milliseconds = use(event, turn).milliseconds
            more.append(1e3 * (time.perf_counter() - start) - milliseconds)
            engine.append(milliseconds)
    print(f"{name:20}{statistics.median(engine):8.2f}{statistics.median(more):8.2f}")
