"""`python main.py ...` is `framebot ...`."""

from framebot.cli import main

if __name__ == "__main__":
    main()
