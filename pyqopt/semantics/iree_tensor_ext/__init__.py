"""What the ops of the iree_tensor_ext dialect mean."""
