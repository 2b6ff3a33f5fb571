# CACM: 3,204 records from Communications of the ACM, and 52 judged queries.
# Baselines stand in for participants.
#
# The data is not bundled. It is one of the classic SMART and Glasgow test collections.
# Put cacm.all, query.text and qrels.text in data/classic/cacm/, or under $CAMPAIGN_DATA.
name: CACM
seed: 7
tracks:
  # Scored on all of the collection's judgments, as published figures are.
  - &published
    name: cacm
    topics: ${CAMPAIGN_DATA:-../data}/classic/cacm/query.text
    corpus: ${CAMPAIGN_DATA:-../data}/classic/cacm/cacm.all
    runs:
      baselines:
        - {model: [bm25, dirichlet], stemmer: [english, none]}
        - {model: bm25, k1: [0.9, 2], b: [0.4, 0.9]}
        - {model: dirichlet, mu: [100, 500]}
        - {model: [lnc.ltc, ltc.ltc, lic.ann, atc.atc, bnn.bnn, nnn.nnn]}
    pool: {depth: 100}
    judging:
      recorded: &qrels ${CAMPAIGN_DATA:-../data}/classic/cacm/qrels.text
    measures: [map, P@10, nDCG@10]
    studies: {}
  # The same runs, had only their pool been judged. It misses relevant documents, so MAP rises.
  - <<: *published
    name: cacm-pooled
    judging:
      truth: *qrels
      complete: true   # a pair that the qrels do not list is non-relevant
    measures: [map, bpref, P@10, nDCG@10]
    studies: [depth, reduction, leave_out]
