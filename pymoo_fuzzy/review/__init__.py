"""The analyst's tools: shares of a decision, what-ifs, performance and drift."""
