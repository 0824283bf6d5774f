"""Who uses what across the files of a project. `graph.Graph` is the way in."""
