"""Marking by hand: documents, rubrics, held marks, and the download of everything."""
