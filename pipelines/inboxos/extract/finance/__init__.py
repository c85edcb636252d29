"""What only the finance module needs."""
