"""What the ops of the dma dialect mean."""
