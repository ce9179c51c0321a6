#include <fstream>
#include <string>
#include <vector>

#include "judge_trace.hpp"

std::vector<std::string> grid;

std::vector<int> digits_left(int row, int column) {
    int size = grid.size(), side = size == 9 ? 3 : 2;
    std::vector<int> left;
    for (int digit = 1; digit <= size; digit++) {
        bool used = false;
        for (int i = 0; i < size; i++) {
            char in_box = grid[row - row % side + i / side][column - column % side + i % side];
            for (char other : {grid[row][i], grid[i][column], in_box}) used |= other == '0' + digit;
        }
        if (!used) left.push_back(digit);
    }
    return left;
}

bool fill() {
    int size = grid.size(), row = -1, column = -1;
    std::vector<int> fewest;
    for (int cell = 0; cell < size * size; cell++) {
        if (grid[cell / size][cell % size] != '0') continue;
        std::vector<int> left = digits_left(cell / size, cell % size);
        if (row < 0 || left.size() < fewest.size()) {
            row = cell / size, column = cell % size, fewest = left;
        }
    }
    if (row < 0) return true;
    for (int digit : fewest) {
        trace({row, column}, digit);
        grid[row][column] = '0' + digit;
        if (fill()) return true;
        grid[row][column] = '0';
    }
    return false;
}

int main(int, char** arguments) {
    std::ifstream puzzle(arguments[1]);
    for (std::string line; puzzle >> line;) grid.push_back(line);
    std::ofstream answer(arguments[2]);
    if (!fill()) grid = {"no solution"};
    for (const std::string& line : grid) answer << line << "\n";
}
