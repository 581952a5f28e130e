"""What is on screen and what the user asked for, with no Qt."""
