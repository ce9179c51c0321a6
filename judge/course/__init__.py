"""The course site. Call `judge.course.startup.setup()` before importing anything else of it."""
