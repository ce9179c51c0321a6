"""All that is particular to one kind of problem, in a folder for each."""
