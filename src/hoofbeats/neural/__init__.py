"""PyTorch plumbing that local models and encoders share. It needs the `local` extra."""
