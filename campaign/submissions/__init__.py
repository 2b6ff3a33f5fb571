"""A track's run files: reading, checking and naming them, and `init`."""
