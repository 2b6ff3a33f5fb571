# Pooling bias: the pool is built from lexical runs, and better neural runs arrive afterwards.
# They retrieve other documents, which nobody judges, so the qrels rank them too low.
name: Neural latecomers
seed: 1
tracks:
  - name: latecomers
    runs:
      synthetic:
        groups: 16
        runs: 32
        length: 500
        manual: 0
        neural: 0.25
        neural_advantage: 0.7
        noise: 2
        noise_spread: 0.1
        group_likeness: 0.9
        family_likeness: 0.8
    pool: {depth: 10, exclude_types: neural}
    measures: [map, bpref, nDCG@10, judged@10]
    studies: [leave_out, unpooled, bias]
