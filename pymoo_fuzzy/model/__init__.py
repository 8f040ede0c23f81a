"""What a fit returns, and its JSON in both directions."""
