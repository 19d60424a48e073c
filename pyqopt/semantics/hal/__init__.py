"""What the ops of the hal dialect mean."""
