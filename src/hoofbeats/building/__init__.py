"""Makes a benchmark from articles or records."""
