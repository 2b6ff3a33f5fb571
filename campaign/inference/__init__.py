"""The relevance model: what the runs and the judgments so far say about unjudged pairs."""
