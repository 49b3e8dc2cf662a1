"""The rules of Jurassic Parts, compiled, by subject. Functions take the rules record and a state."""
