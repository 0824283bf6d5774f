"""`watch`: keeping sidecars and markers true while the files are edited."""
