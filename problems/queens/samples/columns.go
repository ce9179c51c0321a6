// Places one queen in each column, from left to right, by recursion.
package main

import "fmt"

type queen struct{ row, column int }

func (a queen) attacks(b queen) bool {
	rise, run := a.row-b.row, a.column-b.column
	return rise == 0 || rise == run || rise == -run
}

func safe(placed []queen, next queen) bool {
	for _, other := range placed {
		if other.attacks(next) {
			return false
		}
	}
	return true
}

// extend shows each complete placement to found, and stops when found returns false.
func extend(n int, placed []queen, found func([]queen) bool) bool {
	column := len(placed)
	if column == n {
		return found(append([]queen{}, placed...))
	}
	for row := 0; row < n; row++ {
		next := queen{row, column}
		if !safe(placed, next) {
			continue
		}
		trace(column, row)
		if !extend(n, append(placed, next), found) {
			return false
		}
	}
	return true
}

func first(n int) (placement []queen) {
	extend(n, nil, func(queens []queen) bool {
		placement = queens
		return false
	})
	return placement
}

func every(n int) (placements [][]queen) {
	extend(n, nil, func(queens []queen) bool {
		placements = append(placements, queens)
		return true
	})
	return placements
}

// images names the eight rotations and reflections of a placement.
func images(n int, queens []queen) (names []string) {
	queens = append([]queen{}, queens...)
	for turn := 0; turn < 4; turn++ {
		rows, mirrored := make([]int, n), make([]int, n)
		for i, q := range queens {
			rows[q.column], mirrored[q.column] = q.row, n-1-q.row
			queens[i] = queen{q.column, n - 1 - q.row}
		}
		names = append(names, fmt.Sprint(rows), fmt.Sprint(mirrored))
	}
	return names
}

func distinct(n int) (placements [][]queen) {
	seen := map[string]bool{}
	for _, queens := range every(n) {
		names := images(n, queens)
		if !seen[names[0]] {
			placements = append(placements, queens)
		}
		for _, name := range names {
			seen[name] = true
		}
	}
	return placements
}

func main() {
	fmt.Println(first(8), len(every(8)), len(distinct(8)))
}
