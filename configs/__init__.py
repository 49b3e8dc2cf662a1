"""Training recipes and benchmark suites. They ship in the package as `jpenv_agents.configs`."""
