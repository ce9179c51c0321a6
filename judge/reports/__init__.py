"""Shows a Result to a person: as a page, as a fragment of the course site, in a terminal."""
