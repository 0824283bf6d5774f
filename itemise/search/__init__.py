"""Private: the index behind `find`, its cache and its ranking. Only `_build` parses."""
