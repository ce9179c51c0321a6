"""The state of a search, worked out by the judge from the path alone."""
