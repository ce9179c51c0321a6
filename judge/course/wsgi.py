"""The site, for a WSGI server."""

from django.core.wsgi import get_wsgi_application

from judge.course.startup import setup

setup(secret=True)
application = get_wsgi_application()
