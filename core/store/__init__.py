"""SQL holds everything. Queries that act for someone take that user."""
