"""One track, from its config to its scores."""
