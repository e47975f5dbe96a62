"""A rule set: its files, its rules, and their faults."""
