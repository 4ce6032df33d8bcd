"""From a question to a quote, or to "I can't find that"."""
