"""Where rows and documents go."""
