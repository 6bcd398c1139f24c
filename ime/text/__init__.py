"""The text tool: words, tags and pinyin for any text."""
