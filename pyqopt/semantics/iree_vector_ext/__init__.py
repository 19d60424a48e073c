"""What the ops of the iree_vector_ext dialect mean."""
