"""From maps to where the eyes go."""
