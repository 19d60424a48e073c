"""What the ops of the iree_encoding dialect mean."""
