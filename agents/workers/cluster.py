"""Workers on a Ray cluster that is running already. Only this module imports Ray.

Each job is a Ray task, which hands it to a `ProcessWorker` on its node. Faults are handled as they are here,
and no CPU is held between jobs, so losing a node never leaves a job waiting for ever.
"""

import logging
import secrets
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from tempfile import TemporaryDirectory
from typing import Any, Literal, NamedTuple
from unittest import mock
from urllib.parse import urlsplit

import jpenv
from jpenv import OptionError
from jpenv.errors import needs_extra

from .bundles import Bundle
from .processes import ProcessWorker, WorkerLostError

_IDLE_SECONDS = 10
# Ray kills a worker together with its children, so a grandchild deletes its files once its pipe closes.
_DELETE_WHEN_CLOSED = (
    "import os, shutil, sys; hasattr(os, 'fork') and os.fork() and sys.exit(); "
    "sys.stdin.read(); shutil.rmtree(sys.argv[1], ignore_errors=True)"
)
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


class Resources(NamedTuple):
    """What a job asks of a Ray cluster."""

    cpus: int = 1
    gpu: Literal["no", "yes", "if there is one"] = "no"


@contextmanager
def ray_workers(
    address: str,
    service: bytes,
    bundle: Bundle,
    count: int | None,
    most: int,
    grace: float,
    resources: Callable[[Any], Resources],
) -> Iterator[list["_RayWorker"]]:
    """By default, one for each CPU of the cluster. A connection that the caller opened is used and kept."""
    with ExitStack() as stack:
        ray = _connect(address, stack)
        # In a list, Ray does not fetch it for a task that has no need of it.
        payload = [ray.put((jpenv.__version__, service, bundle, grace))]
        task_with = cache(partial(_task, ray))
        run = secrets.token_hex(8)
        count = count or max(1, int(ray.cluster_resources().get("CPU", 1)))

        def submit(job: Any) -> Any:
            return task_with(resources(job)).remote(run, payload, job)

        yield [_RayWorker(ray, submit) for _ in range(min(count, most))]


def _task(ray: Any, wanted: Resources) -> Any:
    """Never asks for more than a node has, because Ray would let it wait for ever."""
    nodes = [node["Resources"] for node in ray.nodes() if node["Alive"]]
    with_gpu = [node for node in nodes if node.get("GPU", 0) >= 1]
    if wanted.gpu == "yes" and not with_gpu:
        raise OptionError("device: no node of the Ray cluster has a GPU; add one, or give cpu or auto")
    takes_gpu = wanted.gpu != "no" and bool(with_gpu)
    most_cpus = max(int(node.get("CPU", 0)) for node in (with_gpu if takes_gpu else nodes))
    cpus = max(1, min(wanted.cpus, most_cpus))
    return ray.remote(num_cpus=cpus, num_gpus=int(takes_gpu), max_retries=0)(_on_node)


def _connect(address: str, stack: ExitStack) -> Any:
    host_and_port = None if address == "auto" else _host_and_port(address)
    with needs_extra("ray", "running on a Ray cluster"):
        import ray
    if ray.is_initialized():
        return ray
    if host_and_port and host_and_port[0] in _LOOPBACK:
        # Else Ray swaps a loopback address for the one that it would reach a public DNS server from.
        stack.enter_context(mock.patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False, create=True))
    try:
        if host_and_port:  # Ray itself would keep trying for minutes.
            socket.create_connection(host_and_port, timeout=10).close()
        ray.init(address=address, logging_level=logging.WARNING)
    except (OSError, ValueError, ray.exceptions.RayError) as fault:
        raise OptionError(f"ray: cannot join a cluster at {address}: {fault}") from None
    stack.callback(ray.shutdown)
    return ray


def _host_and_port(address: str) -> tuple[str, int]:
    try:
        parts = urlsplit(address if "://" in address else f"//{address}")
        if parts.hostname and parts.port:
            return parts.hostname, parts.port
    except ValueError:
        pass
    raise OptionError(
        f"ray: {address!r} is not valid; give a running cluster's HOST:PORT, or 'auto'. "
        "For processes on this machine, use workers"
    )


class _RayWorker:
    def __init__(self, ray: Any, submit: Callable[[Any], Any]) -> None:
        self._ray = ray
        self._submit = submit
        self._pending: Any = None
        self._closed = False
        self._lock = threading.Lock()

    def call(self, job: Any) -> Any:
        errors = self._ray.exceptions
        with self._lock:
            if self._closed:
                raise CancelledError
            self._pending = self._submit(job)
        try:
            while True:
                # Ray must not be shut down while a thread waits in it, so `close` waits for this lock.
                with self._lock:
                    if self._closed:
                        raise CancelledError
                    if self._ray.wait([self._pending], timeout=0.2)[0]:
                        return self._ray.get(self._pending)
        except errors.RayTaskError as error:
            raise error.cause from error
        except (
            errors.WorkerCrashedError,
            errors.NodeDiedError,
            errors.ObjectLostError,
            errors.OutOfMemoryError,
        ):
            raise WorkerLostError("its Ray worker was lost") from None

    def interrupt(self) -> None:
        self._closed = True

    def close(self) -> None:
        self.interrupt()
        with self._lock:
            if self._pending is not None:
                self._ray.cancel(self._pending)


class _NodeCache:
    """Keeps one run's files and process from task to task, in a Ray worker, until they lie idle."""

    def __init__(self) -> None:
        self._run: str | None = None
        self._resources = ExitStack()
        self._lock = threading.RLock()
        self._timer = threading.Timer(0, self.release)

    def call(self, run: str, payload: list[Any], job: Any) -> Any:
        with self._lock:
            self._timer.cancel()
            try:
                if run != self._run:
                    self._set_up(run, payload)
                answer = self._worker.call(job)
            except BaseException:
                self.release()
                raise
            self._timer = threading.Timer(_IDLE_SECONDS, self.release)
            self._timer.daemon = True
            self._timer.start()
            return answer

    def release(self) -> None:
        with self._lock:
            self._run = None
            self._resources.close()

    def _set_up(self, run: str, payload: list[Any]) -> None:
        import ray

        self.release()
        version, service, bundle, grace = ray.get(payload[0])
        if version != jpenv.__version__:
            raise OptionError(f"ray: a node has jpenv {jpenv.__version__}; install {version} on all of them")
        root = self._resources.enter_context(TemporaryDirectory(prefix="jpenv-"))
        command = [sys.executable, "-c", _DELETE_WHEN_CLOSED, root]
        self._resources.enter_context(
            subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True)
        )
        folder = bundle.unpack(root)
        self._worker = ProcessWorker(service, grace, str(folder))
        self._resources.callback(self._worker.close)
        self._run = run


_NODE_CACHE = _NodeCache()


def _on_node(run: str, payload: list[Any], job: Any) -> Any:
    # Ray sends this function by value, so it must find the cache by import.
    import ray

    from jpenv_agents.workers import cluster

    kept = cluster._NODE_CACHE
    if not ray.get_gpu_ids():
        return kept.call(run, payload, job)
    # Only a new process sees which GPU this task was given, and only its end frees that GPU's memory.
    kept.release()
    try:
        return kept.call(run, payload, job)
    finally:
        kept.release()
