"""The encoders that every game shares, and the forms that an env gives its observations."""
