"""Views. Each draws what it is given, and emits what the user asked for."""
