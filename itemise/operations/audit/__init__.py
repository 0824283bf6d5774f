"""Private: the judges that `check` calls on."""
