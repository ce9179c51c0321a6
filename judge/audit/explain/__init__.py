"""Shows a student what went wrong. Nothing here changes a verdict."""
