package main

import "fmt"

const N = 8

func safe(board [][]int, row, col int) bool {
	for _, queen := range board {
		if queen[1] == col || queen[0]-queen[1] == row-col {
			return false
		}
	}
	return true
}

func place(board [][]int) [][]int {
	row := len(board)
	if row == N {
		return board
	}
	for col := 0; col < N; col++ {
		if safe(board, row, col) {
			if full := place(append(board, []int{row, col})); full != nil {
				return full
			}
		}
	}
	return nil
}

func main() {
	fmt.Println(place(nil))
}
