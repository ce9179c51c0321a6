"""Every route, with who may reach it."""

from django.urls import URLPattern

urlpatterns: list[URLPattern] = []
