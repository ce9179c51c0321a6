// A right solution. It works the pencil marks out from the grid at each step.
import java.util.*;

public class Sudoku {
    private enum Method { PLAIN, MRV, ARCS }

    /** Pencil marks are a set of bits, in which bit d stands for the digit d. */
    private static final int ALL_DIGITS = 0b11_1111_1110;

    public static int[][] backtracking(int[][] grid) {
        return search(grid, Method.PLAIN) ? grid : null;
    }

    public static int[][] heuristics(int[][] grid) {
        return search(grid, Method.MRV) ? grid : null;
    }

    public static int[][] ac3(int[][] grid) {
        return search(grid, Method.ARCS) ? grid : null;
    }

    private static boolean search(int[][] grid, Method method) {
        int[] empty = emptyCells(grid);
        if (empty.length == 0) return true;

        int[] marks = pencilMarks(grid, empty);
        if (method == Method.ARCS) propagate(marks, empty);
        // MRV takes a cell with no marks first, and so turns back as forward checking does.
        int cell = empty[0];
        if (method != Method.PLAIN) {
            for (int other : empty) {
                if (Integer.bitCount(marks[other]) < Integer.bitCount(marks[cell])) cell = other;
            }
        }

        int row = cell / 9, column = cell % 9;
        for (int digit = 1; digit <= 9; digit++) {
            if ((marks[cell] & 1 << digit) == 0) continue;
            JudgeTrace.trace(List.of(row, column), digit);
            grid[row][column] = digit;
            if (search(grid, method)) return true;
        }
        grid[row][column] = 0;
        return false;
    }

    private static int[] emptyCells(int[][] grid) {
        int[] cells = new int[81];
        int count = 0;
        for (int cell = 0; cell < 81; cell++) {
            if (grid[cell / 9][cell % 9] == 0) cells[count++] = cell;
        }
        return Arrays.copyOf(cells, count);
    }

    private static int[] pencilMarks(int[][] grid, int[] empty) {
        int[] marks = new int[81];
        for (int cell : empty) {
            int row = cell / 9, column = cell % 9, taken = 0;
            for (int i = 0; i < 9; i++) {
                taken |= 1 << grid[row][i] | 1 << grid[i][column];
                taken |= 1 << grid[row / 3 * 3 + i / 3][column / 3 * 3 + i % 3];
            }
            marks[cell] = ALL_DIGITS & ~taken;
        }
        return marks;
    }

    /** A cell with one mark takes it from its peers, until nothing changes. */
    private static void propagate(int[] marks, int[] empty) {
        boolean changed = true;
        while (changed) {
            changed = false;
            for (int cell : empty) {
                if (Integer.bitCount(marks[cell]) != 1) continue;
                for (int other : empty) {
                    if (arePeers(cell, other) && (marks[other] & marks[cell]) != 0) {
                        marks[other] &= ~marks[cell];
                        changed = true;
                    }
                }
            }
        }
    }

    private static boolean arePeers(int a, int b) {
        boolean sameBox = a / 27 == b / 27 && a % 9 / 3 == b % 9 / 3;
        return a != b && (a / 9 == b / 9 || a % 9 == b % 9 || sameBox);
    }
}
