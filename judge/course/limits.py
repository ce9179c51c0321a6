"""Sizes that the site and `judge submit` must agree on."""

MB = 1024 * 1024
ATTACHMENT_MB = 10
REQUEST_MB = 32
API_REQUEST_MB = 44
"""Room for `REQUEST_MB` of files in Base64."""
