"""The desktop window: an editor that types pinyin, and the panels beside it."""
