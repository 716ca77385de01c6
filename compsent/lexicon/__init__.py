"""Finding opinion words: from ratings alone, or by an extractor that learns from labelled words."""
