"""What the ops of the affine dialect mean."""
