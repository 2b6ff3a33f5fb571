"""The unpooled study: what can be said of a run that did not help to build the pool."""
