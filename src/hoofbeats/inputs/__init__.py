"""Tables, Hub data sets and downloads, read in one place for every caller."""
