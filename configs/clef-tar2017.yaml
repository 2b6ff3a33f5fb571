# CLEF eHealth 2017, technologically assisted reviews: 27 deep runs from 7 groups on 30 topics.
# Cochrane reviewers judged every candidate, so any pool can be replayed.
#
# The data is at github.com/CLEF-TAR/tar. Put it in data/clef-tar2017/, or under $CAMPAIGN_DATA, as
# qrels.txt.gz and runs/, with a runs.tsv that has the columns file and group.
name: CLEF TAR 2017
seed: 7
tracks:
  - name: tar
    runs:
      table: ${CAMPAIGN_DATA:-../data}/clef-tar2017/runs.tsv
      invalid: repair   # one run lists documents twice
    pool: {depth: 100}
    judging:
      truth: ${CAMPAIGN_DATA:-../data}/clef-tar2017/qrels.txt.gz
      complete: true
    measures: [map, bpref, recall@100]
