"""Why a step gave its token."""
