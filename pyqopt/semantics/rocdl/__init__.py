"""What the ops of the rocdl dialect mean."""
