// Map colouring by backtracking: plain, with the ordering heuristics, and with AC-3.
#include <algorithm>
#include <deque>
#include <map>
#include <string>
#include <vector>

#include "judge_trace.hpp"

using Names = std::vector<std::string>;
using Neighbors = std::map<std::string, Names>;
using Coloring = std::map<std::string, std::string>;
using Domains = std::vector<std::vector<int>>;

enum class Method { plain, forward_checking, arc_consistency };

class Search {
public:
    Search(const Names& regions, const Neighbors& neighbors, const Names& colors, Method method)
        : regions(regions), colors(colors), method(method), color_of(regions.size(), none) {
        std::map<std::string, int> index;
        for (const auto& region : regions) index.emplace(region, index.size());
        for (const auto& region : regions) {
            borders.emplace_back();
            for (const auto& other : neighbors.at(region)) borders.back().push_back(index[other]);
        }
    }

    Coloring solve() {
        std::vector<int> all_colors;
        for (size_t color = 0; color < colors.size(); color++) all_colors.push_back(color);
        Coloring coloring;
        if (extend(Domains(regions.size(), all_colors))) {
            for (size_t i = 0; i < regions.size(); i++) coloring[regions[i]] = colors[color_of[i]];
        }
        return coloring;
    }

private:
    static constexpr int none = -1;
    const Names& regions;
    const Names& colors;
    Method method;
    std::vector<int> color_of;
    std::vector<std::vector<int>> borders;

    bool extend(const Domains& domains) {
        int region = next_region(domains);
        if (region == none) return true;
        for (int color : ordered_colors(region, domains)) {
            if (clashes(region, color)) continue;
            trace(regions[region], colors[color]);
            color_of[region] = color;
            Domains narrowed = domains;
            if (infer(region, narrowed) && extend(narrowed)) return true;
            color_of[region] = none;
        }
        return false;
    }

    template <class Test>
    int count_neighbors(int region, Test test) const {
        return std::count_if(borders[region].begin(), borders[region].end(), test);
    }

    bool clashes(int region, int color) const {
        return count_neighbors(region, [&](int other) { return color_of[other] == color; }) > 0;
    }

    // Fewest colours left, then most uncoloured neighbours.
    int next_region(const Domains& domains) const {
        auto rank = [&](int region) {
            int degree = count_neighbors(region, [&](int other) { return color_of[other] == none; });
            return std::make_pair(domains[region].size(), -degree);
        };
        int best = none;
        for (size_t region = 0; region < regions.size(); region++) {
            if (color_of[region] != none) continue;
            if (method == Method::plain) return region;
            if (best == none || rank(region) < rank(best)) best = region;
        }
        return best;
    }

    // The colour that rules out the fewest of the neighbours' comes first.
    std::vector<int> ordered_colors(int region, const Domains& domains) const {
        std::vector<int> order = domains[region];
        if (method == Method::plain) return order;
        auto ruled_out = [&](int color) {
            return count_neighbors(region, [&](int other) {
                const auto& left = domains[other];
                return color_of[other] == none && std::count(left.begin(), left.end(), color);
            });
        };
        std::stable_sort(order.begin(), order.end(),
                         [&](int a, int b) { return ruled_out(a) < ruled_out(b); });
        return order;
    }

    // An arc into a region can remove a colour only when that region has just one left.
    bool infer(int region, Domains& domains) const {
        if (method == Method::plain) return true;
        domains[region] = {color_of[region]};
        for (std::deque<int> queue{region}; !queue.empty(); queue.pop_front()) {
            for (int other : borders[queue.front()]) {
                auto& left = domains[other];
                auto taken = std::find(left.begin(), left.end(), domains[queue.front()][0]);
                if (taken == left.end()) continue;
                left.erase(taken);
                if (left.empty()) return false;
                if (left.size() == 1 && method == Method::arc_consistency) queue.push_back(other);
            }
        }
        return true;
    }
};

Coloring backtracking(const Names& regions, const Neighbors& neighbors, const Names& colors) {
    return Search(regions, neighbors, colors, Method::plain).solve();
}

Coloring heuristics(const Names& regions, const Neighbors& neighbors, const Names& colors) {
    return Search(regions, neighbors, colors, Method::forward_checking).solve();
}

Coloring ac3(const Names& regions, const Neighbors& neighbors, const Names& colors) {
    return Search(regions, neighbors, colors, Method::arc_consistency).solve();
}
