"""Class files: one module for each format, listed in `registry`, and the parsing that they share."""
