"""What the ops of the func dialect mean."""
