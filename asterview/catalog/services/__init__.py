"""The online services. Each takes its address and time-out from the settings."""
