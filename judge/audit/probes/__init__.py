"""Chooses probes by simulating faulty solvers on them."""
