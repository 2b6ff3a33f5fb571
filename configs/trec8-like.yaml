# A synthetic campaign in the shape of the TREC-8 ad hoc track. The generator's defaults are fitted
# to that track's pool growth, rank correlations and leave-out loss; see docs/simulation.md.
name: Like TREC-8
seed: 1
tracks:
  - name: adhoc
    runs:
      synthetic: {topics: 50, groups: 41, runs: 129, pooled: 71, length: 1000, documents: 528000}
    pool: {depth: 100}
    measures: [map, bpref]
    studies:
      depth: {depths: [1, 5, 10, 20, 50, 100]}
      reduction: {levels: [50, 25, 10, 5, 1], trials: 10}
      leave_out: {by: group}
