"""Trying code without handing it in, and the editor in the page."""
