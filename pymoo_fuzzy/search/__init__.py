"""What informed search uses: the vocabulary of conditions, the scan, and the growth of rules."""
