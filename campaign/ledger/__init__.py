"""People's judging: handing out work, imports, sheets and status."""
