title: Eight queens in Go
kind: queens
files: [main.go]
tasks:
  - name: place
    description: Print one placement of eight queens.
    points: 10
    # The size is a constant of the program, so it can be given no other case, and no probes.
    cases:
      - {name: eight, n: 8}

samples:
  - path: samples/main.go
    full_marks: true
  - path: samples/one_diagonal.go
    description: Tests only one of the two diagonals.
    expect:
      - {task: place, answers: wrong_answer}
