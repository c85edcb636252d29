"""Typed values found in text, each with its label and place. Any module can use them."""
