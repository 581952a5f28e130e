"""A run or a lesson as one HTML file. The views draw its pictures, and its script only switches between them."""
