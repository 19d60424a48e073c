"""What the ops of the linalg dialect mean."""
