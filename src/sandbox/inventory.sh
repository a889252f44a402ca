#!/bin/sh
# Runs inside a sandbox and prints what it has, as NAME=value lines.
for program in python3 soffice pdftotext pdftoppm pdfinfo pdfimages pdfunite pdfseparate node pandoc magick convert \
    dot ffmpeg qpdf tesseract jq sqlite3 git perl awk sed grep find diff sort tar gzip zip unzip; do
    command -v "$program" >/dev/null && echo "programs=$program"
done
command -v python3 >/dev/null && python3 -c '
import pkgutil, sys
for name in sorted({m.name for m in pkgutil.iter_modules() if "-packages" in getattr(m.module_finder, "path", "")}):
    if not name.startswith("_"):
        print("python_modules=" + name)
print("python=%d.%d.%d" % sys.version_info[:3])'
[ "${1-}" = all ] || exit 0
command -v soffice >/dev/null && echo "libreoffice=$(soffice --version | cut -d' ' -f2)"
command -v fc-match >/dev/null && for font in Calibri Cambria Arial 'Times New Roman' :lang=ja :lang=ar emoji; do
    echo "fonts=$font: $(fc-match -f '%{family[0]}' "$font")"
done
exit 0
