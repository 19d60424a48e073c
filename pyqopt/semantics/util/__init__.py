"""What the ops of the util dialect mean."""
