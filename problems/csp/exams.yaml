# Seven exams in four slots. Slots 1 and 2 are on Monday, 3 and 4 on Tuesday.
domains:
  algebra: 1..4
  biology: 1..4
  chemistry: 1..4
  databases: [2, 3, 4]
  economics: 1..4
  french: [1, 3]            # mornings only
  geology: 1..4
constraints:
  # Exams that have a student in common
  - different: [algebra, databases, economics]
  - different: [biology, chemistry, geology]
  - different: [economics, french, geology]
  - different: [algebra, chemistry]
  # Databases builds on algebra.
  - algebra < databases
  # The laboratory needs a free slot between its two exams.
  - abs(biology - chemistry) > 1
  # These two share an examiner, who comes for one day.
  - (french + 1) // 2 == (economics + 1) // 2
