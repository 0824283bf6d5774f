# 1. SECTION: Imports
import zipfile

# end of 1

# 2. SECTION: The archive factory #
# The archive factory #

FORMATS = ["zip", "tar"]
# end of 2


# 3. SECTION: class Archive
class Archive:
    # 3.1 size()
    def size(self, unit):
        return len(self.parts) / unit

    # end of 3.1


# end of 3


# 4. SECTION: end of the Archive class
# end of the Archive class


# 4.1 _stat()
def _stat(path):
    return path.stat()


# end of 4.1


# 4.2 pack()
def pack(parts, log):
    """Create an archive (eg. zip or tar). It is not compressed."""
    # 4.2.1 Add the small parts, eg
    # Add the small parts, eg. the manifest
    parts.append(0)
    parts.append(1)
    parts.append(2)
    parts.append(3)
    parts.append(4)
    parts.append(5)
    # end of 4.2.1

    # 4.2.2 Add the large parts #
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
        # 4.2.2.1 for part in parts
        for part in parts:
            log.append(0)
            log.append(1)
            log.append(2)
        # end of 4.2.2.1
    # end of 4.2.2

    # 4.2.3 try: log.write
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
    # end of 4.2.3


# end of 4.2
# end of 4
