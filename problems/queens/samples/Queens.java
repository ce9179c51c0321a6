// Places one queen in each column, from left to right, by recursion.
import java.util.*;

public class Queens {
    private final List<int[]> found = new ArrayList<>();
    private final int[] rows;
    private final int wanted;

    private Queens(int n, int wanted) {
        this.rows = new int[n];
        this.wanted = wanted;
    }

    public static int[] first(int n) {
        List<int[]> placements = new Queens(n, 1).search();
        return placements.isEmpty() ? null : placements.get(0);
    }

    public static List<int[]> every(int n) {
        return new Queens(n, Integer.MAX_VALUE).search();
    }

    public static List<int[]> distinct(int n) {
        List<int[]> placements = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        for (int[] placement : every(n)) {
            if (!seen.contains(Arrays.toString(placement))) {
                placements.add(placement);
                seen.addAll(images(placement));
            }
        }
        return placements;
    }

    private List<int[]> search() {
        extend(0);
        return found;
    }

    private void extend(int column) {
        if (column == rows.length) {
            found.add(rows.clone());
            return;
        }
        for (int row = 0; row < rows.length && found.size() < wanted; row++) {
            if (isSafe(column, row)) {
                JudgeTrace.trace(column, row);
                rows[column] = row;
                extend(column + 1);
            }
        }
    }

    private boolean isSafe(int column, int row) {
        for (int other = 0; other < column; other++) {
            int rise = rows[other] - row;
            if (rise == 0 || rise == column - other || rise == other - column) {
                return false;
            }
        }
        return true;
    }

    /** Names the eight rotations and reflections of a placement. */
    private static List<String> images(int[] placement) {
        int n = placement.length;
        List<String> names = new ArrayList<>();
        for (int turn = 0; turn < 4; turn++) {
            int[] turned = new int[n], mirrored = new int[n];
            for (int column = 0; column < n; column++) {
                turned[n - 1 - placement[column]] = column;
                mirrored[column] = n - 1 - placement[column];
            }
            names.add(Arrays.toString(placement));
            names.add(Arrays.toString(mirrored));
            placement = turned;
        }
        return names;
    }
}
