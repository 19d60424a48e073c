"""What the semantics of several dialects share."""
