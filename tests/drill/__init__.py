"""The fault drill, which `.ci/drill` runs."""
