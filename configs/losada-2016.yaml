# After Losada, Parapar and Barreiro, "Feeling lucky? Multi-armed bandits for ordering judgements in
# pooling-based evaluation" (SAC 2016): how soon does each strategy find the relevant documents, and
# rank the runs as the whole pool does?
#
# With real files, set `runs: {table: runs.tsv}` and `judging: {truth: qrels.txt}`.
name: After Losada et al. 2016
seed: 1
tracks:
  - name: adhoc
    runs:
      synthetic: {groups: 41, runs: 129, pooled: 71}
    pool: {depth: 100}
    measures: [map]
    studies:
      strategies:
        names: [take-n, rbp-a, move-to-front, ucb, thompson, max-mean, max-mean-ns, hedge]
        budgets: [30, 100, 300, 500, 700, 900, 1100]
        trials: 3
