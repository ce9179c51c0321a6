# A menu of four courses. Values may be text.
domains:
  starter: [soup, salad, prawns]
  main: [curry, trout, risotto]
  dessert: [sorbet, cake, cheese]
  drink: [tea, cider, water]
constraints:
  - starter != prawns or main != trout
  - {scope: [drink, main], allowed: [[tea, curry], [cider, trout], [cider, risotto]]}
  - {scope: [dessert, starter], allowed: [[sorbet, prawns], [cake, salad], [cheese, prawns]]}
  - main == curry or dessert != cake
  - drink != tea or dessert == cheese
