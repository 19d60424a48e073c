"""What the ops of the iree_codegen dialect mean."""
