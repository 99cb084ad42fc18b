"""All that stands in for formulas when a log-likelihood is known only by its values.

`Search` is the whole interface. Behind it is a pipeline, in which no stage changes an earlier one:

    1. the function    function.py, skipped.py, edges.py; coordinates in space.py
    2. climb           newton.py, and climb.py where that stalls
    3. other peaks     peaks.py, on the evidence of scans.py, leads.py and roughness.py
    4. follow          profile.py; derived.py holds a function of the parameters
    5. check           check.py; a point that fails it is followed like a new peak

Stages 2 to 4 all sample paths.py, by walks.py, limits.py and hills.py. regular.py is a short cut
through stages 4 and 5. curvature.py and top.py describe the peak. docs/search.md gives the reasons.
"""

from mllib.search.search import Search

__all__ = ["Search"]
