"""What the ops of the vector dialect mean."""
