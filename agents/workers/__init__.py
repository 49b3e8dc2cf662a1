"""Runs jobs in this process, in local processes or on a Ray cluster. Games and training seeds both use it."""
