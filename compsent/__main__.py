"""`python -m compsent` is the `compsent` command."""

from compsent.cli import main

if __name__ == "__main__":
    main()
