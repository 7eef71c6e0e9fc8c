"""Reports, made from accepted certificates alone: this layer imports no search.

`kinds` has the renderers of each kind of certificate. `terminal`, `latex` and `notebook` are the entry points.
"""
