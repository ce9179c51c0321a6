"""The third-party packages of a problem, installed on the host for a sandbox to read."""
