"""Sudoku: 9 by 9 or 4 by 4, with or without the diagonals."""
