"""The apps that ours is timed against."""
