# People judge what the baselines retrieve: campaign serve examples/corpus/people.yaml
# The documents and topics are invented.
name: Judging a small corpus
tracks:
  - name: corpus
    topics: topics.txt
    corpus: documents.jsonl
    runs:
      baselines:
        - {model: [bm25, dirichlet], query: [title, title+description+narrative]}
        - lnc.ltc
    pool: {depth: 5}
    judging:
      ledger: judgments.db
      grades: {0: Not relevant, 1: Relevant, 2: Highly relevant}
      assessors: [{name: first}, {name: second}]
      panel: {overlap: 0.5}   # half of the pairs get a second opinion
      cost: {hourly_rate: 30, currency: EUR}
    measures: [map, bpref, P@3, nDCG@5]
    studies: [depth]
