"""What the ops of the scf dialect mean."""
