# After Zobel, "How reliable are the results of large-scale information retrieval experiments?"
# (SIGIR 1998): leave each run out of the pool, and extrapolate how many relevant documents a deeper
# pool would find. Depths 200 and 500 are judged too, which real campaigns cannot do, as a check.
#
# With real files, set `runs: {table: runs.tsv}` and `judging: {recorded: qrels.txt}`.
name: After Zobel 1998
seed: 1
tracks:
  - name: adhoc
    runs:
      synthetic: {groups: 30, runs: 61}
    pool: {depth: 100}
    measures: [11pt_avg, map]
    studies:
      depth: {depths: [10, 20, 50, 100, 200, 500]}
      leave_out: {by: run}
      bias: {extrapolate_to: [200, 500]}
      significance: {test: t, correction: none}
