"""Shows a student what went wrong: the step, the near miss that fits, and a replay."""
