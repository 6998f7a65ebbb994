"""What an export shows beyond its chain: that the rules gave each outcome, and how the dice fell."""
