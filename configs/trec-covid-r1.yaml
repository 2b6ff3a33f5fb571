# TREC-COVID round 1: 143 runs from 56 groups on 30 topics. NIST pooled 56 runs to depth 7.
#
# The data is not bundled. NIST publishes the topics, qrels and runs at
# https://ir.nist.gov/trec-covid/, and github.com/castorini/TREC-COVID mirrors the runs.
# Put them in data/trec-covid-r1/, or under $CAMPAIGN_DATA, as topics.xml, qrels.txt and runs/,
# with a runs.tsv that has the columns file, run, group, type and pooled.
name: TREC-COVID round 1
seed: 7
tracks:
  - name: round1
    topics: ${CAMPAIGN_DATA:-../data}/trec-covid-r1/topics.xml
    runs:
      table: ${CAMPAIGN_DATA:-../data}/trec-covid-r1/runs.tsv
    pool: {depth: 7}
    judging:
      truth: ${CAMPAIGN_DATA:-../data}/trec-covid-r1/qrels.txt
      assessors: [{name: nist, model: perfect}]
      cost: {seconds_per_judgment: 30, hourly_rate: 25}   # planning figures, not NIST's
    measures: [map, bpref, P@10, nDCG@10]
    studies:
      depth: {depths: [1, 2, 3, 5, 7]}
      reduction: {levels: [50, 25, 10, 5], trials: 10}
      leave_out: {by: group}
