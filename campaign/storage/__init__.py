"""What a campaign leaves on disk."""
