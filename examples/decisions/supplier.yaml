# Simulated: the mills, their figures and the judgments are made up.
goal: Choose a flour supplier
criteria:
  - quality: [gluten, stability]
  - price
  - delivery
alternatives: [North Mill, River Mill, Steppe Mill]

measured:
  gluten:
    higher is better: {North Mill: 31.5, River Mill: 27, Steppe Mill: 29.5}
  price:
    lower is better: {North Mill: 452, River Mill: 371, Steppe Mill: 405}

judgments:
  criteria:
    quality vs price: 2
    quality vs delivery: 5
    price vs delivery: slightly better
  quality:
    gluten vs stability: 2
  stability:
    North Mill vs River Mill: much better
    North Mill vs Steppe Mill: 3
    River Mill vs Steppe Mill: 0,33
  delivery:
    North Mill vs River Mill: 1/5
    North Mill vs Steppe Mill: 1/2
    River Mill vs Steppe Mill: 3
