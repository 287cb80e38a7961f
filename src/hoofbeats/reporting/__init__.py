"""What people read: one HTML file that opens offline. It is made from stored results and calls no model."""
