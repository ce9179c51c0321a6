# One untimed task of the bundled map-coloring, whose samples are the drill's solvers.
title: Deadline night
kind: coloring
tasks:
  - name: heuristics
    points: 40
    requires: [backtracking, mrv]
    cases:
      - {name: australia-3, map: australia, colors: 3}
      - {name: shunde-3, map: shunde, colors: 3}
      - {name: hidden, random_map: {regions: 10}, colors: 3, hidden: true}
