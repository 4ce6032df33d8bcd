"""Alembic migrations. `Database.migrate` runs them at every start."""
