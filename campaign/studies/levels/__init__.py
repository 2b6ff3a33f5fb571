"""What studies of levels share: scoring the levels, their findings, tables and charts."""
