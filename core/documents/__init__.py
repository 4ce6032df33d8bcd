"""From a file's bytes to blocks, then to passages and sentences."""
