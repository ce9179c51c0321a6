"""The JSON API, and its client for `judge submit`."""
