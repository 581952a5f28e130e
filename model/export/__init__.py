"""Runs as files: saved runs, JSON, arrays and tables."""
