"""A course as a whole: its pages, its settings and its log."""
