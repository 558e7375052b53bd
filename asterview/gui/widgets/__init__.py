"""Small widgets and colours that every view shares."""
