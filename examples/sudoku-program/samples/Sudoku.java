import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

public class Sudoku {
    static char[][] grid;

    static List<Integer> digitsLeft(int row, int column) {
        int size = grid.length, side = size == 9 ? 3 : 2;
        boolean[] used = new boolean[size + 1];
        for (int i = 0; i < size; i++) {
            used[grid[row][i] - '0'] = true;
            used[grid[i][column] - '0'] = true;
            used[grid[row - row % side + i / side][column - column % side + i % side] - '0'] = true;
        }
        List<Integer> left = new ArrayList<>();
        for (int digit = 1; digit <= size; digit++) {
            if (!used[digit]) left.add(digit);
        }
        return left;
    }

    static boolean fill() {
        int size = grid.length, row = -1, column = -1;
        List<Integer> fewest = null;
        for (int cell = 0; cell < size * size; cell++) {
            if (grid[cell / size][cell % size] != '0') continue;
            List<Integer> left = digitsLeft(cell / size, cell % size);
            if (fewest == null || left.size() < fewest.size()) {
                row = cell / size;
                column = cell % size;
                fewest = left;
            }
        }
        if (fewest == null) return true;
        for (int digit : fewest) {
            JudgeTrace.trace(List.of(row, column), digit);
            grid[row][column] = (char) ('0' + digit);
            if (fill()) return true;
            grid[row][column] = '0';
        }
        return false;
    }

    public static void main(String[] arguments) throws IOException {
        List<String> puzzle = Files.readAllLines(Path.of(arguments[0]));
        grid = new char[puzzle.size()][];
        for (int row = 0; row < grid.length; row++) grid[row] = puzzle.get(row).toCharArray();
        List<String> answer = new ArrayList<>();
        if (fill()) {
            for (char[] row : grid) answer.add(new String(row));
        } else {
            answer.add("no solution");
        }
        Files.write(Path.of(arguments[1]), answer);
    }
}
