"""The checks of `asterview check-gpu`: that training on a GPU is correct and fast."""
