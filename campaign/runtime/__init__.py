"""Where work runs, and the plugins that go with it."""
