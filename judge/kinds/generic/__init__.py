"""The drawing and the templates of every kind that has none of its own."""
