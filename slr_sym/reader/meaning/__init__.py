"""From syntax trees to expressions: what each symbol stands for, under each reading."""
