"""Where judgments come from: one module a source. `choice.py` picks one from the config."""
