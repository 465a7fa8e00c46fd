"""Scores maps against recordings, over many pictures."""
