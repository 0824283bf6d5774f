"""Working out the next version of a source and its sidecar. Nothing here touches a file."""
