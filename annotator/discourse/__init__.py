"""The schema and its values: layouts, blocks, trees, rules and scores. No I/O and no framework."""
