"""What the ops of the math dialect mean."""
