"""Unpacks /workspace/seed, a zip or tar archive, into /shared. Only files and folders are taken."""

import sys
import tarfile
import zipfile

try:
    if tarfile.is_tarfile("seed"):
        with tarfile.open("seed") as archive:
            archive.extractall("/shared", (m for m in archive if m.isfile() or m.isdir()), filter="data")
    else:
        with zipfile.ZipFile("seed") as package:
            package.extractall("/shared")
except zipfile.BadZipFile:
    sys.exit("it is no sound zip or tar archive")
except (OSError, tarfile.TarError) as error:
    sys.exit(str(error))
