"""What the pages ask for, and what they accept."""
