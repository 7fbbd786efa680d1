"""What a view may see: lists, walks, histories and the rows that a search chose."""
