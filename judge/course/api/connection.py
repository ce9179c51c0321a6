"""urllib, set up for sending a token and a large body."""

from http.client import HTTPConnection, HTTPResponse, HTTPSConnection
from ssl import SSLEOFError
from typing import Any
from urllib.request import HTTPHandler, HTTPRedirectHandler, HTTPSHandler, Request, build_opener

_TIMEOUT_SECONDS = 60


class _Connection(HTTPConnection):
    def send(self, data: Any) -> None:
        """A proxy may answer "too large" and hang up while we send. Go on to read that answer."""
        if self.sock is None:
            self.connect()
        try:
            super().send(data)
        except (ConnectionError, SSLEOFError):
            return


class _TlsConnection(_Connection, HTTPSConnection):
    pass


class _Handler(HTTPHandler):
    def http_open(self, req: Request) -> HTTPResponse:
        return self.do_open(_Connection, req)


class _TlsHandler(HTTPSHandler):
    def https_open(self, req: Request) -> HTTPResponse:
        return self.do_open(_TlsConnection, req)


class _NoRedirects(HTTPRedirectHandler):
    def redirect_request(self, *_: Any) -> None:
        """urllib would hand the token to whichever host a redirect names."""


def open_request(request: Request) -> HTTPResponse:
    opener = build_opener(_Handler, _TlsHandler, _NoRedirects)
    response: HTTPResponse = opener.open(request, timeout=_TIMEOUT_SECONDS)
    return response
