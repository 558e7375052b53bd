"""The Population tab."""
