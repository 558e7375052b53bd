"""The dialogs, and the forms that stand in them."""
