"""Giving a new file the owner, mode, ACL and extended attributes of the one that it replaces."""

import os
import stat
import sys
from contextlib import suppress
from pathlib import Path

_ACL = "system.posix_acl_access"
_OF_THE_CONTENT = ("security.ima", "security.evm")  # signatures, which new content makes false
_COPYFILE_ACL, _COPYFILE_XATTR = 1, 4
_DACL_SECURITY_INFORMATION = 4


def copy_attributes(original: Path, copy: Path) -> None:
    status = original.stat()
    if hasattr(os, "chown"):
        # Only root may give a file away, but any member of its group may keep that.
        for owner, group in ((-1, status.st_gid), (status.st_uid, -1)):
            with suppress(OSError):
                os.chown(copy, owner, group)
    if sys.platform == "linux":
        _copy_on_linux(original, copy)
    copy.chmod(stat.S_IMODE(status.st_mode))
    # An ACL of these systems could forbid the change of mode, so it comes after.
    if sys.platform == "darwin":
        _copy_on_macos(original, copy)
    elif sys.platform == "win32":
        _copy_on_windows(original, copy)


def _copy_on_linux(original: Path, copy: Path) -> None:
    """Not shutil.copystat, which copies the times too, and hides an attribute that it drops."""
    assert sys.platform == "linux"
    try:
        names = os.listxattr(original)
    except OSError:
        return  # the file system has none
    if _ACL not in names and _ACL in os.listxattr(copy):
        os.removexattr(copy, _ACL)  # it came from the folder's default
    # The ACL comes last, as it may take away our leave to set the others.
    for name in sorted(set(names).difference(_OF_THE_CONTENT), key=_ACL.__eq__):
        try:
            os.setxattr(copy, name, os.getxattr(original, name))
        except OSError as error:
            if not name.startswith("security."):  # the system's own policy labels a new file
                cause = f"its attribute {name} would be lost ({error.strerror})"
                raise OSError(error.errno, cause) from None


def _copy_on_macos(original: Path, copy: Path) -> None:
    """Python has no call for extended attributes there."""
    import ctypes

    copyfile = ctypes.CDLL(None, use_errno=True).copyfile
    if copyfile(bytes(original), bytes(copy), None, _COPYFILE_ACL | _COPYFILE_XATTR) < 0:
        code = ctypes.get_errno()
        raise OSError(code, f"its attributes would be lost ({os.strerror(code)})")


def _copy_on_windows(original: Path, copy: Path) -> None:
    """os.replace keeps the ACL of the new file. Some file systems have none to read or set."""
    if sys.platform == "win32":
        import ctypes

        library, size = ctypes.WinDLL("advapi32"), ctypes.c_ulong()
        asked = str(original), _DACL_SECURITY_INFORMATION
        library.GetFileSecurityW(*asked, None, 0, ctypes.byref(size))
        descriptor = ctypes.create_string_buffer(size.value)
        if size.value and library.GetFileSecurityW(*asked, descriptor, size, ctypes.byref(size)):
            library.SetFileSecurityW(str(copy), _DACL_SECURITY_INFORMATION, descriptor)
