"""The Rotation tab."""
