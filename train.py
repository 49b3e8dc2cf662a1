"""The same as `jpenv train`."""

import sys

from jpenv_agents.cli import main

if __name__ == "__main__":
    main(["train", *sys.argv[1:]])
