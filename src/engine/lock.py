"""Decrypts or encrypts the file "input" into "output". Usage: lock.py open|open-pdf|lock, with the password on standard
input. It exits with 3 if the password is wrong, and 4 if the kind of encryption is not known."""

import io
import sys
from pathlib import Path
from typing import BinaryIO

WRONG_PASSWORD, UNKNOWN_KIND = 3, 4


def decrypt(locked: BinaryIO, password: str) -> bytes:
    import msoffcrypto
    from msoffcrypto import exceptions

    plain = io.BytesIO()
    try:
        file = msoffcrypto.OfficeFile(locked)
        file.load_key(password=password, **({"verify_password": True} if file.format == "ooxml" else {}))
        file.decrypt(plain)
    except exceptions.InvalidKeyError:
        sys.exit(WRONG_PASSWORD)
    except (exceptions.DecryptionError, exceptions.FileFormatError):
        sys.exit(UNKNOWN_KIND)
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

    content, locked = plain.read(), io.BytesIO()
    OOXMLFile(io.BytesIO(content)).encrypt(password, locked)
    if decrypt(io.BytesIO(locked.getvalue()), password) != content:
        sys.exit("the encrypted file does not open")
    return locked.getvalue()


with open("input", "rb") as given:
    action = {"open": decrypt, "open-pdf": decrypt_pdf, "lock": encrypt}[sys.argv[1]]
    Path("output").write_bytes(action(given, sys.stdin.buffer.read().decode()))
