"""Documents in bulk: from files, folders and pipes, through the extractor, to JSON Lines or CSV."""
