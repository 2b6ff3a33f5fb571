"""Files in, core types out, and back."""
