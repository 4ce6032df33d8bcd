"""From a question and passages to the spans that a reader model takes for answers."""
