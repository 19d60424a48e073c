"""What the ops of the amdgpu dialect mean."""
