"""From a file to chains of syntax trees. Nothing here knows what a symbol means."""
