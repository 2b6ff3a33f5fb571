# A sweep: every combination below runs as a campaign of its own, and sweep.csv has them all.
name: Strategy against assessor care
sweep:
  seeds: [1, 2, 3]
  vary:
    pool.strategy: [take-n, max-mean]
    judging.assessors.0.miss: [0, 0.2, 0.4]
tracks:
  - runs:
      synthetic: {topics: 30, length: 200}
    pool: {depth: 50, budget: 60}
    judging:
      assessors: [{model: flip, false_alarm: 0.01}]
    measures: [map, bpref]
    studies: {}
