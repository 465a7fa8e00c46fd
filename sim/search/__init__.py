"""Simulated searchers: where their eyes go, when, and whom they find."""
