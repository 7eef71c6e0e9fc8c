"""The statements that `exactstab bound` rests on, beside the rules for D.

`exactstab.kernel.bound_assumptions` pins each assumed one. To revise a statement, give it a new name there.
"""
