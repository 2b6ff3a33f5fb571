"""All that a command can do. `campaign/__init__.py` lists the public names."""
