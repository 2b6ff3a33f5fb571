# Cranfield: 1,400 abstracts on aeronautics, and 225 queries.
# Baselines stand in for participants.
#
# The data is not bundled. It is one of the classic SMART and Glasgow test collections.
# Put cran.all.1400, cran.qry and cranqrel in data/classic/cran/, or under $CAMPAIGN_DATA.
name: Cranfield
seed: 7
tracks:
  # Scored on all of the collection's judgments, as published figures are.
  - &published
    name: cran
    topics: ${CAMPAIGN_DATA:-../data}/classic/cran/cran.qry
    corpus: ${CAMPAIGN_DATA:-../data}/classic/cran/cran.all.1400
    numbering: {topics: position}   # the qrels count the queries, whose own ids have gaps
    # Grades run from 1, the best, to 4. The lines graded -1 count as non-relevant.
    relevance: {map: {1: 4, 2: 3, 3: 2, 4: 1, -1: 0}}
    runs:
      baselines:
        - {model: [bm25, dirichlet], stemmer: [english, none]}
        - {model: bm25, k1: [0.9, 2], b: [0.4, 0.9]}
        - {model: dirichlet, mu: [100, 500]}
        - {model: [lnc.ltc, ltc.ltc, lic.ann, atc.atc, bnn.bnn, nnn.nnn]}
    pool: {depth: 50}
    judging:
      recorded: &qrels ${CAMPAIGN_DATA:-../data}/classic/cran/cranqrel
    measures: [map, P@10, nDCG@10]
    studies: {}
  # The same runs, had only their pool been judged. It misses relevant documents, so MAP rises.
  - <<: *published
    name: cran-pooled
    judging:
      truth: *qrels
      complete: true   # a pair that the qrels do not list is non-relevant
    measures: [map, bpref, P@10, nDCG@10]
    studies: [depth, reduction, leave_out]
