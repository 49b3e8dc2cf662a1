"""The games of a result as a dataset, for offline or imitation learning."""
