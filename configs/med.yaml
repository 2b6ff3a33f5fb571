# MED: 1,033 abstracts from Medline, and 30 queries.
# Baselines stand in for participants.
#
# The data is not bundled. It is one of the classic SMART and Glasgow test collections.
# Put MED.ALL, MED.QRY and MED.REL in data/classic/med/, or under $CAMPAIGN_DATA.
name: MED
seed: 7
tracks:
  # Scored on all of the collection's judgments, as published figures are.
  - &published
    name: med
    topics: ${CAMPAIGN_DATA:-../data}/classic/med/MED.QRY
    corpus: ${CAMPAIGN_DATA:-../data}/classic/med/MED.ALL
    runs:
      baselines:
        - {model: [bm25, dirichlet], stemmer: [english, none]}
        - {model: bm25, k1: [0.9, 2], b: [0.4, 0.9]}
        - {model: dirichlet, mu: [100, 500]}
        - {model: [lnc.ltc, ltc.ltc, lic.ann, atc.atc, bnn.bnn, nnn.nnn]}
    pool: {depth: 50}
    judging:
      recorded: &qrels ${CAMPAIGN_DATA:-../data}/classic/med/MED.REL
    measures: [map, P@10, nDCG@10]
    studies: {}
  # The same runs, had only their pool been judged. It misses relevant documents, so MAP rises.
  - <<: *published
    name: med-pooled
    judging:
      truth: *qrels
      complete: true   # a pair that the qrels do not list is non-relevant
    measures: [map, bpref, P@10, nDCG@10]
    studies: [depth, reduction, leave_out]
