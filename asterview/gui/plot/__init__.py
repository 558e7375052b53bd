"""The widgets that show a chart."""
