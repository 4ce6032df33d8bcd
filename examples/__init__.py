"""A fictional bicycle workshop's handbook, with model-labelled questions."""

from pathlib import Path

FOLDER = Path(__file__).parent / "handbook"
