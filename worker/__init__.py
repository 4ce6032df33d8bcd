"""Celery workers, the leases that they hold, and the client that gives them work."""
