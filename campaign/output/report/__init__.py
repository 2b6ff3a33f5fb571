"""What a campaign's report says, and in what order."""
