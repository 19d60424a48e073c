"""What the ops of the arith dialect mean."""
