"""Files, output paths, the worker process, user code and rational parsing."""
