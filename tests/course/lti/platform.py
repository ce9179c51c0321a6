"""An LTI platform on a port of this machine.

lti1p3platform signs its launches, checks our signatures and tokens, and answers its services.
This file holds its data and its pages, and the dynamic registration that the library lacks.
"""

import threading
from datetime import datetime
from functools import cache
from html import escape

import flask
from lti1p3platform.exceptions import LineItemNotFoundException
from lti1p3platform.framework.templates import template
from lti1p3platform.ltiplatform import LTI1P3PlatformConfAbstract
from lti1p3platform.membership import Context
from lti1p3platform.message_launch import LTIAdvantageMessageLaunchAbstract
from lti1p3platform.oidc_login import OIDCLoginAbstract
from lti1p3platform.registration import Registration
from lti1p3platform.request import Request
from lti1p3platform.response import generate_next_link
from lti1p3platform.score import UpdateScoreStatus
from lti1p3platform.service_connector import AssignmentsGradesService, NamesRoleProvisioningService
from pylti1p3.dynamic_registration import generate_key_pair
from werkzeug.serving import make_server

MEMBERSHIP = "http://purl.imsglobal.org/vocab/lis/v2/membership"
LEARNER, INSTRUCTOR = [f"{MEMBERSHIP}#Learner"], [f"{MEMBERSHIP}#Instructor"]
CANVAS_TA = [f"{MEMBERSHIP}/Instructor#TeachingAssistant", *INSTRUCTOR]
CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
CLIENT_ID = "judge-1"
PAGE_SIZE = 2
_CELLS = threading.Lock()


@cache
def key_pair(_name="platform"):
    return generate_key_pair(2048)


class Platform:
    def __init__(self):
        self.people, self.columns, self.gradebook, self.links = {}, {}, {}, []
        self.tool, self.tool_keys, self.claims = {}, None, {}
        self.posted, self.before_score, self.failing_page = [], lambda score: None, None
        self.keeps_newest = True
        self.port = 0
        self.start()
        self.url = f"http://127.0.0.1:{self.port}"

    def start(self):
        self._server = make_server("127.0.0.1", self.port, _app(self), threaded=True)
        self.port = self._server.server_port
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()

    def knows(self, subject, roles=LEARNER, **fields):
        self.people[subject] = {"user_id": subject, "roles": roles, "name": subject, **fields}

    def add_link(self, item):
        """As for a deep link's content item."""
        number = str(len(self.links))
        self.links.append(item)
        self.columns[number] = {"id": f"{self.url}/columns/{number}", **item["lineItem"]}

    def grades(self):
        with _CELLS:
            return {user: score.get("scoreGiven") for (_, user), score in self.gradebook.items()}

    def configuration(self):
        private, public = key_pair()
        registration = Registration().set_iss(self.url).set_client_id(CLIENT_ID)
        registration.set_platform_private_key(private).set_platform_public_key(public)
        registration.set_deployment_id("1").set_tool_key_set_url(self.tool.get("jwks_uri"))
        registration.set_tool_key_set(self.tool_keys)
        if self.tool:
            launch_url = self.tool["redirect_uris"][0]
            registration.set_launch_url(launch_url).set_deeplink_launch_url(launch_url)
            registration.set_oidc_login_url(self.tool["initiate_login_uri"])
        return _Configuration(registration=registration)


class _Configuration(LTI1P3PlatformConfAbstract):
    def init_platform_config(self, registration):
        self._registration = registration

    def get_registration_by_params(self, **_):
        return self._registration


class _Request(Request):
    def build_metadata(self, request):
        return {
            "method": request.method,
            "form_data": request.form.to_dict(),
            "get_data": request.args.to_dict(),
            "json": request.get_json(force=True, silent=True),
            "headers": request.headers,
        }


class _Login(OIDCLoginAbstract):
    def set_lti_message_hint(self, hint):
        self._lti_message_hint = hint

    def get_redirect(self, url):
        return url


class _Launch(LTIAdvantageMessageLaunchAbstract):
    def render_launch_form(self, launch_data):
        return template.render(launch_data)


class _Roster(NamesRoleProvisioningService):
    def __init__(self, platform):
        request = _Request(flask.request)
        request.get_data.update(page=int(request.get_data.get("page", 1)), limit=PAGE_SIZE)
        super().__init__(request, platform.configuration(), f"{platform.url}/members")
        self._platform = platform

    def get_context_by_id(self):
        return Context(id="course-1", label="AI", title="AI")

    def get_member_data_page(self, page, limit):
        if page == self._platform.failing_page:
            flask.abort(500)
        people = list(self._platform.people.values())
        content = people[(page - 1) * limit : page * limit]
        return {"content": content, "has_next": page * limit < len(people)}


class _Grades(AssignmentsGradesService):
    find_lineitem = create_lineitem = update_lineitem = delete_lineitem = get_results = None

    def __init__(self, platform):
        url = f"{platform.url}/columns"
        super().__init__(_Request(flask.request), platform.configuration(), url)
        self._platform = platform

    def find_lineitems(self):
        return {"content": list(self._platform.columns.values()), "has_next": False}

    def update_score(self, line_item_id, score):
        platform, cell = self._platform, (line_item_id, score["userId"])
        platform.before_score(score)
        if line_item_id not in platform.columns:
            raise LineItemNotFoundException
        if score["userId"] not in platform.people:
            flask.abort(flask.make_response("User not found in course", 422))
        with _CELLS:
            old = platform.gradebook.get(cell)
            # As Moodle does.
            if old and platform.keeps_newest and _seconds(old) >= _seconds(score):
                return UpdateScoreStatus.OLD_TIMESTAMP
            platform.gradebook[cell] = score
            platform.posted.append(score)
        return UpdateScoreStatus.SUCCESS


def _seconds(score):
    return int(datetime.fromisoformat(score["timestamp"]).timestamp())


def _answer(response):
    result = response.result or {}
    headers = {"Link": generate_next_link(result["next"])} if "next" in result else {}
    return flask.jsonify(result.get("content", result)), response.code, headers


def _app(platform):
    app, request = flask.Flask(__name__), flask.request

    @app.get("/open/<subject>/<link>")
    def open_link(subject, link):
        """`link` is a link's number, `menu` or `choose`."""
        login = _Login(None, platform.configuration())
        login.set_lti_message_hint(link)
        address = login.initiate_login(subject)
        if "window" in request.args:
            return flask.redirect(address)
        return f'<iframe width="900" height="600" src="{escape(address)}"></iframe>'

    @app.get("/authorize")
    def authorize():
        person, link = platform.people[request.args["login_hint"]], request.args["lti_message_hint"]
        launch = _Launch(_Request(request), platform.configuration())
        launch.set_user_data(person["user_id"], person["roles"], person["name"])
        launch.set_launch_context_claim("course-1", context_title="AI <b>101</b>")
        sis = {"person_sourcedid": person.get("lis_person_sourcedid")}
        launch.set_nrps(f"{platform.url}/members")
        launch.set_ags(f"{platform.url}/columns", platform.columns.get(link, {}).get("id"))
        if link == "choose":
            launch.set_dl(f"{platform.url}/chosen", accept_types={"ltiResourceLink"})
        else:
            launch.set_resource_link_claim(link)
        if link.isdigit():
            launch.set_custom_parameters_claim(platform.links[int(link)]["custom"])
        launch.set_extra_claims({f"{CLAIM}lis": sis} | platform.claims)
        return launch.lti_launch()

    @app.post("/chosen")
    def chosen():
        (item,) = platform.configuration().validate_deeplinking_resp(request.form)
        platform.add_link(item)
        return f"Added {escape(item['title'])}"

    @app.get("/keys")
    def keys():
        return platform.configuration().get_jwks()

    @app.post("/token")
    def token():
        return platform.configuration().get_access_token(request.form)

    @app.get("/members")
    def members():
        service = _Roster(platform)
        return _answer(service.handle_resp(service.handle_get_members))

    @app.get("/columns")
    def columns():
        service = _Grades(platform)
        return _answer(service.handle_resp(service.handle_get_lineitems))

    @app.post("/columns/<key>/scores")
    def scores(key):
        service = _Grades(platform)
        return _answer(service.handle_resp(service.handle_update_score, line_item_id=key))

    @app.get("/frame")
    def frame():
        listen = "addEventListener('message', (event) => { document.title = event.data.subject; })"
        return f'<script>{listen}</script><iframe src="{escape(request.args["src"])}"></iframe>'

    @app.route("/registration", methods=["GET", "POST"])
    def registration():
        if request.headers.get("Authorization") != "Bearer once":
            flask.abort(401)
        if request.method == "POST":
            platform.tool = request.json
            return platform.tool | {"client_id": CLIENT_ID}
        return {
            "issuer": request.args.get("issuer", platform.url),
            "authorization_endpoint": f"{platform.url}/authorize",
            "token_endpoint": f"{platform.url}/token",
            "jwks_uri": f"{platform.url}/keys",
            "registration_endpoint": f"{platform.url}/registration",
            "https://purl.imsglobal.org/spec/lti-platform-configuration": {},
        }

    return app
