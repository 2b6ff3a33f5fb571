"""A document as an assessor reads it."""
