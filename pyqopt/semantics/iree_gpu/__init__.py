"""What the ops of the iree_gpu dialect mean."""
