"""What the ops of the quidditch_snitch dialect mean."""
