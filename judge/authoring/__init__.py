"""An instructor's tools: scaffold a problem, prove it sound and fair, and export it."""
