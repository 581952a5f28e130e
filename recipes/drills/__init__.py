"""Makes what the bundled models train on: Tatoeba's pairs, with drills of the skills that those don't teach."""
