"""What the ops of the memref dialect mean."""
