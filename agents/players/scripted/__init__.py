"""Players that follow written rules of thumb, in compiled code."""
