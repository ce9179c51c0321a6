"""The autograder zip for Gradescope, and what runs inside it."""

PROBLEM_FOLDER = "problem"
SETTINGS_FILE = "settings.json"
"""The problem's name and the secret seed."""
