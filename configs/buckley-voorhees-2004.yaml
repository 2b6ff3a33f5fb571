# After Buckley and Voorhees, "Retrieval evaluation with incomplete information" (SIGIR 2004):
# remove judgments at random, and see which measure keeps its ranking of the runs.
#
# The TREC runs may not be redistributed, so this uses a synthetic TREC-8. With the real files, set
# `runs: {table: runs.tsv}` and `judging: {recorded: qrels.txt}`, and leave out of the table the runs
# that return under 95% of the allowed documents, as the paper did.
name: After Buckley and Voorhees 2004
seed: 1
tracks:
  - name: adhoc
    runs:
      synthetic: {groups: 41, runs: 124, pooled: 71, short: 0}
    pool: {depth: 100}
    measures: [map, bpref-10, bpref, P@10, Rprec]
    studies:
      reduction:
        levels: [90, 80, 70, 60, 50, 40, 30, 25, 20, 15, 10, 5, 4, 3, 2, 1]
        trials: 10
