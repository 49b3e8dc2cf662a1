"""Players that other libraries provide."""
