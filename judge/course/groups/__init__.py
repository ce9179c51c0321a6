"""Working in groups: who is with whom, what they share, and how that changes."""
