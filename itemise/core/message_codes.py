"""What a message is about. Code tests these, and never the words of a message."""

from enum import StrEnum, auto
from typing import NamedTuple


class Code(StrEnum):
    OTHER = auto()
    # Why a file was refused.
    SYNTAX_ERROR = auto()
    TOO_LARGE = auto()  # to parse
    PROOF_FAILED = auto()
    CHANGED_MEANWHILE = auto()
    WRITE_FAILED = auto()
    # Why a file or folder was skipped.
    GUARDED = auto()  # by the off switch or --skip-dirty
    DEPENDENCIES = auto()
    IGNORED = auto()
    IGNORED_BY_USER = auto()  # by git's rules from outside the working tree
    BUILD_OUTPUT = auto()
    # Notices that the rest of the run may make untrue.
    ADOPTABLE = auto()
    SET_ASIDE = auto()
    # Other notices.
    STRAY_BYTE = auto()
    UNREAD = auto()
    # Faults in a sidecar.
    CONFLICT = auto()
    NO_NUMBER = auto()
    BAD_DATE = auto()


class Reason(NamedTuple):
    text: str
    code: Code = Code.OTHER
