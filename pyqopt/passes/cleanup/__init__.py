"""General clean-up passes, which real pipelines run between their own."""
