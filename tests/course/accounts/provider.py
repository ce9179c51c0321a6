"""An OpenID provider that others wrote, on a port of this machine."""

from operator import attrgetter

import oidc_provider_mock
import pytest
import requests
from authlib.integrations.flask_oauth2.requests import FlaskOAuth2Request
from oidc_provider_mock._app import OpenIDCode

from tests.course.world import Visitor, path

_TOKEN_SETTINGS = {
    "resolve_client_private_key": lambda grant, _: grant.get_jwt_config(None)["key"],
    "get_client_claims": lambda grant, _: {"iss": grant.get_jwt_config(None)["iss"]},
}


class Provider:
    def __init__(self, server):
        self.app, self.url = server.app, f"http://localhost:{server.server_port}"

    def knows(self, subject, **claims):
        requests.put(f"{self.url}/users/{subject}", json=claims).raise_for_status()

    def answer(self, visitor, subject, **query):
        """The address to which the provider sends the browser back."""
        there = visitor.get(path("oidc-start"), query)["Location"]
        back = requests.post(there, {"sub": subject}, allow_redirects=False)
        return back.headers["Location"]

    def sign_in(self, subject, visitor=None, **claims):
        self.knows(subject, **claims)
        visitor = visitor or Visitor()
        visitor.page = visitor.get(self.answer(visitor, subject), follow=True)
        return visitor


@pytest.fixture(scope="module")
def provider_server():
    with pytest.MonkeyPatch.context() as patch:
        # The provider's own demand for https.
        patch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")
        # Its last release for Python 3.11 reads these where an earlier Authlib kept them.
        for name in ("redirect_uri", "scope", "data"):
            moved = property(attrgetter(f"payload.{name}"))
            if not hasattr(FlaskOAuth2Request, name):
                patch.setattr(FlaskOAuth2Request, name, moved, raising=False)
        # Its settings of the token too are asked for by other names now.
        for name, method in _TOKEN_SETTINGS.items():
            patch.setattr(OpenIDCode, name, method)
        with oidc_provider_mock.run_server_in_thread(require_nonce=True) as server:
            yield Provider(server)


@pytest.fixture
def provider(provider_server, settings):
    settings.JUDGE_OIDC_ISSUER = provider_server.url
    settings.JUDGE_OIDC_CLIENT_ID, settings.JUDGE_OIDC_CLIENT_SECRET = "judge", "secret"
    settings.JUDGE_OIDC_USERNAME_CLAIM = "preferred_username"
    return provider_server
