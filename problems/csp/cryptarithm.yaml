#   A R C
# + A R C
# -------
# T R E E      Each letter is another digit. carry1 and carry2 come from the columns on the right.
domains:
  A: 0..9
  R: 0..9
  C: 0..9
  T: 0..9
  E: 0..9
  carry1: [0, 1]
  carry2: [0, 1]
constraints:
  - different: [A, R, C, T, E]
  - A != 0
  - T != 0
  - C + C == E + 10 * carry1
  - R + R + carry1 == E + 10 * carry2
  - A + A + carry2 == R + 10 * T
