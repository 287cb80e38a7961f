"""Models behind HTTP: one transport, one reading of errors, and a module per wire format."""
