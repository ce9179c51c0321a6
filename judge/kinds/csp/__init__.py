"""Any constraint problem: the student writes a general solver, the instructor its instances."""
