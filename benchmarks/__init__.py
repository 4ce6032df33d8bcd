"""Speed and memory, measured on a quiet machine."""
