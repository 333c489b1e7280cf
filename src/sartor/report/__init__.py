"""Results drawn for people: terminal, HTML and figures."""
