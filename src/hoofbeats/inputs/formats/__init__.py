"""One reader for each kind of table file. Each yields a row's number and its cells under the file's own names."""
