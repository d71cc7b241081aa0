"""How large an input may be. Past a limit it is refused, before it can use up the memory."""

from ecoref.messages import EcorefError

MAX_DOCUMENT_CHARACTERS = 5_000_000
MAX_LINE_CHARACTERS = 2**26
MAX_FILE_BYTES = 2**29  # of a file that is read whole; in a ZIP, this is its unpacked size
MAX_UNPACKED_BYTES = 2**34  # of one ZIP, with the ZIPs in it
MAX_ZIP_DEPTH = 3
LEAST_MEMBER_BYTES = 2**12  # what a file in a ZIP counts for, so that empty ones have a limit too


def check_file(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise EcorefError(f"it is larger than the limit of {MAX_FILE_BYTES >> 20} MiB. Split it")


def check_document(characters: int) -> None:
    if characters > MAX_DOCUMENT_CHARACTERS:
        raise EcorefError(
            f"its text is longer than the limit of {MAX_DOCUMENT_CHARACTERS:,} characters. Split it"
        )
