"""One module for each operator: its evaluation, its normal form and the facts that define it."""
