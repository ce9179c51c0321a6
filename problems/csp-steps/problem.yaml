title: Constraint satisfaction, one idea at a time
title_in: {zh: 约束满足：一次学一种方法}
kind: coloring
tasks:
  - name: plain
    description: Plain backtracking, taking the regions in the order given.
    description_in:
      zh: 普通的回溯，按给定的顺序选择区域。
    points: 15
    requires: [backtracking, fixed_order]
    weights: {answers: 6, backtracking: 6, fixed_order: 3}
    cases: &cases
      - {name: australia-3, map: australia, colors: 3}
      - {name: australia-2, map: australia, colors: 2}
      - {name: shunde-3, map: shunde, colors: 3}
      - {name: guangzhou-4, map: guangzhou, colors: 4}
      - {name: hidden-1, random_map: {regions: 10}, colors: 3, hidden: true}
      - {name: hidden-2, random_map: {regions: 8, solvable: false}, colors: 3, hidden: true}

  - name: forward
    description: The same order, with forward checking.
    description_in:
      zh: 顺序不变，加入前向检验。
    points: 17
    requires: [backtracking, fixed_order, forward_checking]
    weights: {answers: 4, backtracking: 2, fixed_order: 1, forward_checking: 10}
    cases: *cases

  - name: arcs
    description: The same order, with arc consistency restored after every assignment.
    description_in:
      zh: 顺序不变，每次赋值后恢复弧相容。
    points: 20
    requires: [backtracking, fixed_order, ac3]
    weights: {answers: 4, backtracking: 2, fixed_order: 1, ac3: 13}
    cases: *cases

  - name: mrv
    description: Choose the region with the fewest colours left.
    description_in:
      zh: 选择剩余颜色最少的区域。
    points: 16
    requires: [backtracking, mrv]
    weights: {answers: 4, backtracking: 2, mrv: 10}
    cases: *cases

  - name: degree
    description: Choose the region with the most neighbours.
    description_in:
      zh: 选择邻居最多的区域。
    points: 16
    requires: [backtracking, degree]
    weights: {answers: 4, backtracking: 2, degree: 10}
    cases: *cases

  - name: lcv
    description: Try first the colour that rules out the fewest choices for the neighbours.
    description_in:
      zh: 先尝试给邻居排除选择最少的颜色。
    points: 16
    requires: [backtracking, lcv]
    weights: {answers: 4, backtracking: 2, lcv: 10}
    cases: *cases

samples:
  - path: samples/solution.py
    description: A right solution.
    full_marks: true
  - path: samples/near_misses.py
    description: Right answers throughout, with a common slip in each idea.
    expect:
      - {task: plain, answers: accepted, rules: {backtracking: used, fixed_order: violated}}
      - {task: forward, answers: accepted, rules: {fixed_order: used, forward_checking: violated}}
      - {task: arcs, answers: accepted, rules: {fixed_order: used, ac3: violated}}
      - {task: mrv, answers: accepted, rules: {backtracking: used, mrv: violated}}
      - {task: degree, answers: accepted, rules: {backtracking: used, degree: violated}}
      - {task: lcv, answers: accepted, rules: {backtracking: used, lcv: violated}}
