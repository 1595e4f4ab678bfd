"""One small function for each question that bugcast puts to git."""
