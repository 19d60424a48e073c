"""What the ops of the tensor dialect mean."""
