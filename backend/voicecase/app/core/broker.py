"""The Celery application. A message only wakes a worker, so losing or repeating one is harmless."""

import logging
from functools import cached_property
from typing import Any, Literal, get_args
from urllib.parse import parse_qsl, urlencode, urlsplit

from celery import Celery
from sqlalchemy import URL

from voicecase.app.core.settings import Settings

Queue = Literal["short", "reading", "proposing", "long"]
QUEUES: tuple[Queue, ...] = get_args(Queue)
WORKERS: dict[str, tuple[Queue, ...]] = {
    "short": ("short", "reading", "proposing"),
    "long": ("long",),
}
"""The queues of each kind of worker process, which it works on side by side."""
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
            task_publish_retry=False,
            broker_connection_max_retries=None,
            broker_connection_retry_on_startup=True,
            worker_cancel_long_running_tasks_on_connection_loss=False,
            worker_enable_remote_control=False,
        )
        if url := self._settings.broker_url:
            options: dict[str, Any] = {"socket_connect_timeout": 2, "socket_timeout": 5}
            if url.startswith("rediss:"):
                url = _verifying(url)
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
        """Never raises: idle workers also look for jobs by themselves."""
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


def _verifying(url: str) -> str:
    """Unless it is told, kombu accepts any certificate."""
    parts = urlsplit(url)
    query = {"ssl_cert_reqs": "required", "ssl_check_hostname": "true"} | dict(
        parse_qsl(parts.query)
    )
    return parts._replace(query=urlencode(query)).geturl()
