"""From a question to the passages and sentences most likely to answer it."""
