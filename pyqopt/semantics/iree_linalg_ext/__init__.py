"""What the ops of the iree_linalg_ext dialect mean."""
