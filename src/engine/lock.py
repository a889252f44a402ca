"""Decrypts or encrypts the file "input" into "output". Usage: lock.py open|open-pdf|lock|lock-pdf, with the password
on standard input. It exits with 3 if that is wrong, 4 for an unknown kind of encryption, and 5 for a damaged file."""

import io
import sys
from pathlib import Path
from typing import BinaryIO

WRONG_PASSWORD, UNKNOWN_KIND, DAMAGED = 3, 4, 5
SHORTEST_PAYLOAD = 8 + 4096  # Its size, and one segment.


def decrypt(locked: BinaryIO, password: str) -> bytes:
    import msoffcrypto
    from msoffcrypto import exceptions
    from msoffcrypto.method.ecma376_agile import ECMA376Agile

    # A hash that is shorter than the key is padded ([MS-OFFCRYPTO] 2.3.4.11), which msoffcrypto 5.4 leaves out. For the
    # same reason its verify_password refuses right passwords. A wrong one shows in a result that is no zip file.
    derive = ECMA376Agile._derive_encryption_key
    ECMA376Agile._derive_encryption_key = lambda *given: derive(*given).ljust(given[-1] // 8, b"\x36")
    plain = io.BytesIO()
    try:
        file = msoffcrypto.OfficeFile(locked)
        file.load_key(password=password)
        file.decrypt(plain)
    except exceptions.InvalidKeyError:
        sys.exit(WRONG_PASSWORD)
    except (exceptions.DecryptionError, exceptions.FileFormatError):
        sys.exit(UNKNOWN_KIND)
    except (ValueError, OSError):
        sys.exit(DAMAGED)
    return plain.getvalue()


def decrypt_pdf(locked: BinaryIO, password: str) -> bytes:
    import pypdf

    reader, plain = pypdf.PdfReader(locked), io.BytesIO()
    if reader.is_encrypted and not reader.decrypt(password):
        sys.exit(WRONG_PASSWORD)
    pypdf.PdfWriter(clone_from=reader).write(plain)
    return plain.getvalue()


def encrypt(plain: BinaryIO, password: str) -> bytes:
    """The result may become the only copy, so it is opened again before it is given."""
    from msoffcrypto.format.ooxml import OOXMLFile
    from msoffcrypto.method.ecma376_agile import ECMA376Agile

    # msoffcrypto 5.4 misplaces a payload that fits OLE's mini stream. What follows its stated size is not read.
    encrypt_payload = ECMA376Agile.encrypt_payload
    ECMA376Agile.encrypt_payload = lambda *given: encrypt_payload(*given).ljust(SHORTEST_PAYLOAD, b"\0")
    content, locked = plain.read(), io.BytesIO()
    OOXMLFile(io.BytesIO(content)).encrypt(password, locked)
    if decrypt(io.BytesIO(locked.getvalue()), password) != content:
        sys.exit("the encrypted file does not open")
    return locked.getvalue()


def encrypt_pdf(plain: BinaryIO, password: str) -> bytes:
    import pypdf

    writer, locked = pypdf.PdfWriter(clone_from=plain), io.BytesIO()
    writer.encrypt(password, algorithm="AES-256")
    writer.write(locked)
    return locked.getvalue()


with open("input", "rb") as given:
    action = {"open": decrypt, "open-pdf": decrypt_pdf, "lock": encrypt, "lock-pdf": encrypt_pdf}[sys.argv[1]]
    Path("output").write_bytes(action(given, sys.stdin.buffer.read().decode()))
