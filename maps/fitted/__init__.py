"""`fitted`: picture features whose weights are fitted to recorded fixations."""
