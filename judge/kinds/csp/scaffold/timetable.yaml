# Each variable, with its values. A whole number is an int unless quoted; any other value is text.
domains:
  history: [1, 2, 3]
  law: [1, 2, 3]
  music: 1..4
  physics: 1..4
  music_room: [hall, studio]

constraints:
  # An expression: arithmetic, comparisons, in, and/or/not, abs, min, max.
  - history < law
  - abs(music - physics) > 1
  - music_room == hall or physics != 4
  # All different. It reaches the solver as pairs.
  - different: [history, law, physics]
  # A table: each row is one allowed combination.
  - {scope: [music, music_room], allowed: [[1, studio], [3, hall], [4, hall], [4, studio]]}
