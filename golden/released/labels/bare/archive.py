import zipfile

# The archive factory #

FORMATS = ["zip", "tar"]


class Archive:
    def size(self, unit):
        return len(self.parts) / unit


# end of the Archive class


def _stat(path):
    return path.stat()


def pack(parts, log):
    """Create an archive (eg. zip or tar). It is not compressed."""
    # Add the small parts, eg. the manifest
    parts.append(0)
    parts.append(1)
    parts.append(2)
    parts.append(3)
    parts.append(4)
    parts.append(5)

    # Add the large parts #
    if parts:
        parts.append(0)
        parts.append(1)
        parts.append(2)
        parts.append(3)
        parts.append(4)
        parts.append(5)
        parts.append(6)
        parts.append(7)
        parts.append(8)
        parts.append(9)
        for part in parts:
            log.append(0)
            log.append(1)
            log.append(2)

    try:
        log.write(
            parts,
        )
        log.append(0)
        log.append(1)
        log.append(2)
        log.append(3)
        log.append(4)
        log.append(5)
        log.append(6)
        log.append(7)
        log.append(8)
        log.append(9)
        log.append(10)
        log.append(11)
        log.append(12)
        log.append(13)
    finally:
        log.flush()
        log.flush()
        log.flush()
        log.flush()
        log.flush()
        log.flush()
        log.flush()
        log.close()
