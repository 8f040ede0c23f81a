"""What the genes of the problems stand for, in a form that scores whole populations."""
