// Map colouring by backtracking: plain, with the ordering heuristics, and with AC-3.
import java.util.*;

public class Coloring {
    private enum Method { PLAIN, FORWARD_CHECKING, ARC_CONSISTENCY }

    private final Map<String, List<String>> neighbors;
    private final Method method;
    private final Map<String, String> coloring = new HashMap<>();

    private Coloring(Map<String, List<String>> neighbors, Method method) {
        this.neighbors = neighbors;
        this.method = method;
    }

    public static Map<String, String> backtracking(Map<String, List<String>> neighbors, List<String> colors) {
        return new Coloring(neighbors, Method.PLAIN).solve(colors);
    }

    public static Map<String, String> heuristics(Map<String, List<String>> neighbors, List<String> colors) {
        return new Coloring(neighbors, Method.FORWARD_CHECKING).solve(colors);
    }

    public static Map<String, String> ac3(Map<String, List<String>> neighbors, List<String> colors) {
        return new Coloring(neighbors, Method.ARC_CONSISTENCY).solve(colors);
    }

    private Map<String, String> solve(List<String> colors) {
        Map<String, List<String>> domains = new HashMap<>();
        for (String region : neighbors.keySet()) domains.put(region, colors);
        return extend(domains) ? coloring : null;
    }

    private boolean extend(Map<String, List<String>> domains) {
        if (coloring.size() == neighbors.size()) return true;
        String region = nextRegion(domains);
        for (String color : orderedColors(region, domains)) {
            if (neighbors.get(region).stream().anyMatch(other -> color.equals(coloring.get(other)))) continue;
            JudgeTrace.trace(region, color);
            coloring.put(region, color);
            Map<String, List<String>> narrowed = new HashMap<>(domains);
            if (infer(region, narrowed) && extend(narrowed)) return true;
            coloring.remove(region);
        }
        return false;
    }

    private List<String> uncolored(Collection<String> regions) {
        List<String> open = new ArrayList<>(regions);
        open.removeIf(coloring::containsKey);
        return open;
    }

    /** Fewest colours left, then most uncoloured neighbours. */
    private String nextRegion(Map<String, List<String>> domains) {
        List<String> open = uncolored(neighbors.keySet());
        if (method == Method.PLAIN) return open.get(0);
        Comparator<String> fewestLeft = Comparator.comparingInt(region -> domains.get(region).size());
        return Collections.min(open, fewestLeft.thenComparingInt(region -> -uncolored(neighbors.get(region)).size()));
    }

    /** The colour that rules out the fewest of the neighbours' comes first. */
    private List<String> orderedColors(String region, Map<String, List<String>> domains) {
        List<String> order = new ArrayList<>(domains.get(region));
        if (method == Method.PLAIN) return order;
        List<String> open = uncolored(neighbors.get(region));
        order.sort(Comparator.comparingLong(
            color -> open.stream().filter(other -> domains.get(other).contains(color)).count()));
        return order;
    }

    /** An arc into a region can remove a colour only when that region has just one left. */
    private boolean infer(String region, Map<String, List<String>> domains) {
        if (method == Method.PLAIN) return true;
        domains.put(region, List.of(coloring.get(region)));
        Deque<String> queue = new ArrayDeque<>(List.of(region));
        while (!queue.isEmpty()) {
            String settled = queue.poll(), color = domains.get(settled).get(0);
            for (String other : neighbors.get(settled)) {
                if (!domains.get(other).contains(color)) continue;
                List<String> left = new ArrayList<>(domains.get(other));
                left.remove(color);
                domains.put(other, left);
                if (left.isEmpty()) return false;
                if (left.size() == 1 && method == Method.ARC_CONSISTENCY) queue.add(other);
            }
        }
        return true;
    }
}
