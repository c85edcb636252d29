"""Mail to rows: routing, typed candidates and checks."""
