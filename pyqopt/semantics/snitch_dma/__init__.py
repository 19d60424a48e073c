"""What the ops of the snitch_dma dialect mean."""
