import logging
from datetime import datetime
from typing import Any

from celery.beat import Scheduler

from campaigns import broker

logger = logging.getLogger(__name__)


class SteadyScheduler(Scheduler):
    """Celery's own would wait for a clock that was set back to catch up. It keeps no file, either."""

    def tick(self, *args: Any, **kwargs: Any) -> Any:
        if not broker.answers():
            logger.error("Redis is not answering, so no bell rings by itself until it does.")
            return 1
        now: datetime = self.app.now()
        for entry in self.schedule.values():
            if entry.last_run_at and entry.last_run_at > now:
                entry.last_run_at = now
                self.populate_heap()
        return super().tick(*args, **kwargs)
