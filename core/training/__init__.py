"""The scripts that make the shipped weights."""
