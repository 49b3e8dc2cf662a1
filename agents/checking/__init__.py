"""What `jpenv check` finds out about an installation, or about an agent."""
