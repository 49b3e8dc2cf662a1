"""The same as `jpenv evaluate`."""

import sys

from jpenv_agents.cli import main

if __name__ == "__main__":
    main(["evaluate", *sys.argv[1:]])
