"""What becomes of the scores when judgments are fewer."""
