"""What the ops of the cf dialect mean."""
