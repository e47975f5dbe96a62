"""What the bot holds true of the present, the past and its team."""
