"""Results as terminal tables, JSON, CSV, Markdown, HTML and figures."""
