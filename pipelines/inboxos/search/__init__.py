"""Full-text search, on a local index that catches up from the store by itself."""
