"""Training and evaluation: the only part that needs torch and scikit-learn."""
