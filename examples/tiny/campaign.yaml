# Small enough to check by eye: three topics, four runs, five documents a ranking.
# The runs and the grades are invented.
name: Tiny campaign
tracks:
  - name: tiny
    topics: topics.txt
    runs: {table: runs.tsv}
    pool: {depth: 3}
    judging:
      truth: qrels.txt
      cost: {seconds_per_judgment: 60, hourly_rate: 30}
    measures: [map, bpref, P@3, nDCG@3]
    studies: [depth, leave_out]
