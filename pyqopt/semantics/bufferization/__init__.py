"""What the ops of the bufferization dialect mean."""
