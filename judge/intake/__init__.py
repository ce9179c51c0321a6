"""From whatever a student handed in to the one program that is graded."""
