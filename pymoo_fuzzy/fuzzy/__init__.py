"""The fuzzy core: sets, partitions, rules, the knowledge base and its kernels."""
