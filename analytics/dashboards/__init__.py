"""Each dashboard is a function from a scope to panels. Pages, CSV and API all show those."""
