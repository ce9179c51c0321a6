"""Map colouring."""
