"""Words, sentences, names and dates, in English and Chinese."""
