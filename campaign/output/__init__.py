"""What a campaign leaves on disk, and its replay."""
