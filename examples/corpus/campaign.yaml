# A campaign with no submissions: baselines search 28 short documents for six topics.
# The documents and topics are invented, and the grades are model-labelled.
name: Baselines on a small corpus
tracks:
  - name: corpus
    topics: topics.txt
    corpus: documents.jsonl
    runs:
      baselines:
        - {model: [bm25, dirichlet], query: [title, title+description+narrative]}
        - {model: bm25, stemmer: none}
        - lnc.ltc
        - nnn.nnn
    pool: {depth: 5}
    judging:
      truth: qrels.txt
      complete: true   # a pair that the qrels do not list is non-relevant
    measures: [map, bpref, P@3, nDCG@5]
    studies: [depth, leave_out]
