// A right solution. It works the pencil marks out from the grid at each step.
#include <array>
#include <bitset>
#include <vector>

#include "judge_trace.hpp"

using Grid = std::vector<std::vector<int>>;
using Marks = std::array<std::bitset<10>, 81>;

enum class Method { Plain, Mrv, Arcs };

static bool are_peers(int a, int b) {
    return a != b && (a / 9 == b / 9 || a % 9 == b % 9 || (a / 27 == b / 27 && a % 9 / 3 == b % 9 / 3));
}

static Marks pencil_marks(const Grid& grid, const std::vector<int>& empty) {
    Marks marks;
    for (int cell : empty) {
        int row = cell / 9, column = cell % 9;
        marks[cell].set();
        for (int i = 0; i < 9; i++) {
            marks[cell].reset(grid[row][i]).reset(grid[i][column]);
            marks[cell].reset(grid[row / 3 * 3 + i / 3][column / 3 * 3 + i % 3]);
        }
    }
    return marks;
}

// A cell with one mark takes it from its peers, until nothing changes.
static void propagate(Marks& marks, const std::vector<int>& empty) {
    for (bool changed = true; changed;) {
        changed = false;
        for (int cell : empty) {
            if (marks[cell].count() != 1) continue;
            for (int other : empty) {
                if (are_peers(cell, other) && (marks[other] & marks[cell]).any()) {
                    marks[other] &= ~marks[cell];
                    changed = true;
                }
            }
        }
    }
}

static bool search(Grid& grid, Method method) {
    std::vector<int> empty;
    for (int cell = 0; cell < 81; cell++)
        if (grid[cell / 9][cell % 9] == 0) empty.push_back(cell);
    if (empty.empty()) return true;

    Marks marks = pencil_marks(grid, empty);
    if (method == Method::Arcs) propagate(marks, empty);
    // MRV takes a cell with no marks first, and so turns back as forward checking does.
    int cell = empty[0];
    if (method != Method::Plain)
        for (int other : empty)
            if (marks[other].count() < marks[cell].count()) cell = other;

    int row = cell / 9, column = cell % 9;
    for (int digit = 1; digit <= 9; digit++) {
        if (!marks[cell][digit]) continue;
        trace({row, column}, digit);
        grid[row][column] = digit;
        if (search(grid, method)) return true;
    }
    grid[row][column] = 0;
    return false;
}

Grid backtracking(Grid& grid) { return search(grid, Method::Plain) ? grid : Grid{}; }

Grid heuristics(Grid& grid) { return search(grid, Method::Mrv) ? grid : Grid{}; }

Grid ac3(Grid& grid) { return search(grid, Method::Arcs) ? grid : Grid{}; }

int main() {}
