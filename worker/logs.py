"""Plain lines on standard error: ours from INFO up, and libraries' from ERROR up."""

import logging


def log_to_terminal() -> None:
    logging.basicConfig(level=logging.ERROR, format="%(message)s")
    for package in ("core", "ui", "worker"):
        logging.getLogger(package).setLevel(logging.INFO)
