"""From LaTeX to chains of syntax trees. Nothing here knows what a symbol stands for."""
