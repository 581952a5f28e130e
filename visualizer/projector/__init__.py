"""What the projector shows: screens of views, their caption, and a lesson as slides."""
