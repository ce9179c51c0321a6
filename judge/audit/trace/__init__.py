"""From the events of a run to a tree of tries."""
