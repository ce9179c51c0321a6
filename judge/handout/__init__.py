"""What students are given: the statement, the starter files and a practice problem."""
