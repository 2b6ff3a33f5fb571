# CISI: 1,460 abstracts on information science, and 76 judged queries.
# Baselines stand in for participants.
#
# The data is not bundled. It is one of the classic SMART and Glasgow test collections.
# Put CISI.ALL, CISI.QRY and CISI.REL in data/classic/cisi/, or under $CAMPAIGN_DATA.
name: CISI
seed: 7
tracks:
  # Scored on all of the collection's judgments, as published figures are.
  - &published
    name: cisi
    topics: ${CAMPAIGN_DATA:-../data}/classic/cisi/CISI.QRY
    corpus: ${CAMPAIGN_DATA:-../data}/classic/cisi/CISI.ALL
    runs:
      baselines:
        # Some queries have a title and an abstract; the others have only their text, as a title.
        - &whole {model: bm25, query: title+description, name: bm25}
        - {<<: *whole, stemmer: none, name: bm25-nostem}
        - {<<: *whole, k1: [0.9, 2], b: [0.4, 0.9]}
        - {<<: *whole, model: dirichlet, name: dirichlet, mu: [100, 500, 1500]}
        - {<<: *whole, model: [lnc.ltc, ltc.ltc, lic.ann, atc.atc, bnn.bnn, nnn.nnn], name: smart}
        - {model: bm25, query: title, name: bm25-title}
    pool: {depth: 100}
    judging:
      recorded: &qrels ${CAMPAIGN_DATA:-../data}/classic/cisi/CISI.REL
    measures: [map, P@10, nDCG@10]
    studies: {}
  # The same runs, had only their pool been judged. It misses relevant documents, so MAP rises.
  - <<: *published
    name: cisi-pooled
    judging:
      truth: *qrels
      complete: true   # a pair that the qrels do not list is non-relevant
    measures: [map, bpref, P@10, nDCG@10]
    studies: [depth, reduction, leave_out]
