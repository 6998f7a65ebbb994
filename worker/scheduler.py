from datetime import datetime
from typing import Any

from celery.beat import Scheduler


class SteadyScheduler(Scheduler):
    """Celery's own would wait for a clock that was set back to catch up. It keeps no file, either."""

    def tick(self, *args: Any, **kwargs: Any) -> Any:
        now: datetime = self.app.now()
        for entry in self.schedule.values():
            if entry.last_run_at and entry.last_run_at > now:
                entry.last_run_at = now
                self.populate_heap()
        return super().tick(*args, **kwargs)
