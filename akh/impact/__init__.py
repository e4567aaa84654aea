"""What a design will touch."""
