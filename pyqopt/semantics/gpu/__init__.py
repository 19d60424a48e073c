"""What the ops of the gpu dialect mean."""
