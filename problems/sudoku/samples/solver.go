// A right solution. The pencil marks of a cell are the bits 1 to 9 of a number.
package main

import "math/bits"

// An array is copied when it is passed, so nothing needs undoing.
type state struct {
	digits [81]int
	marks  [81]uint
}

type method struct{ mrv, forward, arcs bool }

var peers = func() (all [81][]int) {
	for a := 0; a < 81; a++ {
		for b := 0; b < 81; b++ {
			sameBox := a/27 == b/27 && a%9/3 == b%9/3
			if a != b && (a/9 == b/9 || a%9 == b%9 || sameBox) {
				all[a] = append(all[a], b)
			}
		}
	}
	return
}()

// rubOut takes a digit from the cell's peers, and reports whether each has a mark left.
func (s *state) rubOut(cell, digit int, arcs bool) bool {
	alive := true
	for _, peer := range peers[cell] {
		if s.digits[peer] != 0 || s.marks[peer]>>digit&1 == 0 {
			continue
		}
		s.marks[peer] &^= 1 << digit
		left := s.marks[peer]
		if left == 0 {
			alive = false
		} else if arcs && bits.OnesCount(left) == 1 && !s.rubOut(peer, bits.TrailingZeros(left), arcs) {
			return false
		}
	}
	return alive
}

func search(s state, how method) *state {
	cell := -1
	for other, digit := range s.digits {
		if digit == 0 && (cell < 0 || how.mrv && bits.OnesCount(s.marks[other]) < bits.OnesCount(s.marks[cell])) {
			cell = other
		}
	}
	if cell < 0 {
		return &s
	}
	for digit := 1; digit <= 9; digit++ {
		if s.marks[cell]>>digit&1 == 0 {
			continue
		}
		trace([2]int{cell / 9, cell % 9}, digit)
		next := s
		next.digits[cell] = digit
		if next.rubOut(cell, digit, how.arcs) || !how.forward {
			if found := search(next, how); found != nil {
				return found
			}
		}
	}
	return nil
}

func solve(grid [][]int, how method) [][]int {
	var start state
	for cell := range start.digits {
		start.digits[cell], start.marks[cell] = grid[cell/9][cell%9], 0b1111111110
	}
	for cell, digit := range start.digits {
		if digit != 0 && !start.rubOut(cell, digit, how.arcs) {
			return nil
		}
	}
	found := search(start, how)
	if found == nil {
		return nil
	}
	for cell, digit := range found.digits {
		grid[cell/9][cell%9] = digit
	}
	return grid
}

func backtracking(grid [][]int) [][]int { return solve(grid, method{}) }

func heuristics(grid [][]int) [][]int { return solve(grid, method{mrv: true, forward: true}) }

func ac3(grid [][]int) [][]int { return solve(grid, method{mrv: true, forward: true, arcs: true}) }

func main() {}
