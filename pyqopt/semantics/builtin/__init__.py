"""What the ops of the builtin dialect mean."""
