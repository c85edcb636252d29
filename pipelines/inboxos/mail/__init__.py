"""Bytes to a Mail. No network, no state."""
