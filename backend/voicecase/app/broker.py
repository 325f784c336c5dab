"""The Celery application. A message only wakes a worker, so losing or repeating one is harmless."""

import logging
from functools import cached_property
from typing import Any, Literal, get_args

from celery import Celery
from sqlalchemy import URL

from voicecase.app.settings import Settings

Queue = Literal["short", "long"]
QUEUES: tuple[Queue, ...] = get_args(Queue)
WAKE_TASK = "voicecase.wake"
log = logging.getLogger(__name__)


class Broker:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    @cached_property
    def celery(self) -> Any:
        celery = Celery("voicecase", set_as_current=False, fixups=[])
        celery.conf.update(
            task_ignore_result=True,
            task_acks_late=True,  # with the next line: a busy worker holds no message back
            worker_prefetch_multiplier=1,
            task_publish_retry=False,
            broker_connection_max_retries=None,
            broker_connection_retry_on_startup=True,
            worker_cancel_long_running_tasks_on_connection_loss=False,
            worker_enable_remote_control=False,
        )
        if url := self._settings.broker_url:
            options: dict[str, Any] = {"socket_connect_timeout": 2, "socket_timeout": 5}
        else:
            from kombu.transport.sqlalchemy import Transport

            Transport.polling_interval = 0.2  # as an option, it would be passed to create_engine
            url = (
                f"sqla+{URL.create('sqlite', database=str(self._settings.data / 'broker.sqlite'))}"
            )
            options = {"connect_args": {"timeout": 30}}
        celery.conf.update(broker_url=url, broker_transport_options=options)
        return celery

    def wake(self, queue: Queue, workers: int = 1) -> None:
        """Never raises: queued jobs are announced again while a worker is idle."""
        try:
            with self._connection() as connection:
                for _ in range(workers):
                    self.celery.send_task(WAKE_TASK, queue=queue, connection=connection)
        except Exception:
            log.warning("the broker cannot be reached", exc_info=True)

    def is_reachable(self) -> bool:
        """Connect, and create the queues if they are missing."""
        try:
            with self._connection() as connection:
                for queue in QUEUES:
                    self.celery.amqp.queues[queue](connection.default_channel).declare()
        except Exception:
            return False
        return True

    def _connection(self) -> Any:
        return self.celery.connection_for_write(transport_options={"max_retries": 0})

    def close(self) -> None:
        if "celery" in self.__dict__:
            self.celery.close()
