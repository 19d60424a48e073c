"""What the ops of the index dialect mean."""
