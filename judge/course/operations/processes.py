"""The two kinds of child that `judge serve` and `judge worker` run."""

import os
import re
import secrets
import socket
from functools import partial
from typing import Any

from judge.course.limits import MB, REQUEST_MB
from judge.course.operations.supervisor import Child
from judge.course.startup import setup

_MOST_WEB_PROCESSES = 8


def graders(count: int, sandbox_name: str) -> list[Child]:
    host = re.sub(r"[^A-Za-z0-9-]", "", socket.gethostname().partition(".")[0])[:40] or "host"
    names = [f"{host}-{secrets.token_hex(4)}" for _ in range(count)]
    return [Child(f"worker {name}", partial(_grade, name, sandbox_name)) for name in names]


def web_server(listener: socket.socket) -> Child:
    """The supervisor keeps the socket, so requests wait while a dead server is replaced."""
    return Child("the web server", partial(_serve_pages, listener))


def _grade(name: str, sandbox_name: str) -> None:
    setup()
    from judge.course.queue.worker import Grader

    Grader(name, sandbox_name).work()


def _serve_pages(listener: socket.socket) -> None:
    from django.urls import get_resolver

    from judge.course.wsgi import application

    # Import every view before forking, so that no first request has to.
    get_resolver().check()
    _compile_handout_templates()
    serve = _serve_with_gunicorn if hasattr(os, "fork") else _serve_with_waitress
    serve(application, listener)


def _compile_handout_templates() -> None:
    """Every upload is compared with the starter, so each process's first receipt would wait."""
    from judge.handout.handout import handed_out
    from judge.problems.loading import load_problem
    from judge.sandbox.python_version import OWN_PYTHON

    list(handed_out(load_problem("map-coloring"), OWN_PYTHON))


def _serve_with_waitress(application: Any, listener: socket.socket) -> None:
    """For Windows, where gunicorn does not run: one process, with threads."""
    import waitress

    # Its loop ends on the SystemExit that the supervisor's handlers raise.
    waitress.serve(
        application,
        sockets=[listener],
        threads=8,
        connection_limit=400,
        # It stores a whole body before the site sees it and applies the route's own limit.
        max_request_body_size=4 * REQUEST_MB * MB,
        # Behind TLS the site reads these itself, and otherwise it ignores them.
        clear_untrusted_proxy_headers=False,
    )


def _serve_with_gunicorn(application: Any, listener: socket.socket) -> None:
    from gunicorn.app.base import BaseApplication  # type: ignore[import-untyped]

    options = {
        "bind": f"fd://{listener.detach()}",
        "worker_class": "gthread",
        "workers": min(max(os.cpu_count() or 1, 2), _MOST_WEB_PROCESSES),
        "threads": 4,
        "graceful_timeout": 20,
        "loglevel": "warning",
        "control_socket_disable": True,
    }

    class Server(BaseApplication):  # type: ignore[misc]
        def load_config(self) -> None:
            for name, value in options.items():
                self.cfg.set(name, value)

        def load(self) -> object:
            return application

    Server().run()
