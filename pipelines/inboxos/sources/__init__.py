"""Where mail comes from. Each source yields raw mail and a cursor."""
