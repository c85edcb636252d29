"""The second half of the flow: from the backlog to rows and documents."""
