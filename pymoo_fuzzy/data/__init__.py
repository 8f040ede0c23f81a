"""Tables in, numbers out: the one place where input is validated and encoded."""
