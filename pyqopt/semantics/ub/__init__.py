"""What the ops of the ub dialect mean."""
