"""What authors of rules use: new, check, test and compare."""
