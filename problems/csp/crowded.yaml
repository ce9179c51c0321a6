# No solution, although every value has support in every constraint.
domains:
  algebra: 0..2
  biology: 0..2
  chemistry: 0..2
  databases: 0..2
  economics: 0..3
constraints:
  - different: [algebra, biology, chemistry, databases]
  - economics != algebra
