#!/bin/sh
# Turns a Debian root that has packages.txt installed into quire's sandbox. Runs inside it, and can run again.
set -eu
here=$(dirname "$0")

install -d /opt/quire /workspace /shared /skills
install -m 755 "$here/soffice.sh" /usr/local/bin/soffice
for name in libreoffice loffice localc lowriter loimpress lodraw lomath loweb lofromtemplate; do
    ln -sf soffice "/usr/local/bin/$name"
done
ln -sf /usr/bin/python3 /usr/local/bin/python
install -m 644 "$here/quire.xcd" /usr/lib/libreoffice/share/registry/quire.xcd

grep -q '^quire:' /etc/passwd || echo 'quire:x:65532:65532:quire:/tmp/home:/usr/sbin/nologin' >>/etc/passwd
grep -q '^quire:' /etc/group || echo 'quire:x:65532:' >>/etc/group
# An ordinary user owns the root that they built, so no mode would hide these from the sandbox.
rm -f /etc/shadow /etc/shadow- /etc/gshadow /etc/gshadow-

# Calibri Light, the font of headings in the Office 2013 theme, would otherwise be drawn in the far wider Noto Sans.
cat >/etc/fonts/conf.d/31-quire-aliases.conf <<END
<fontconfig>
  <alias binding="same"><family>Calibri Light</family><accept><family>Carlito</family></accept></alias>
</fontconfig>
END
fc-cache --system-only
rm -rf /opt/quire/profile /tmp/lo-profile
echo 1 >/tmp/seed.csv
HOME=/tmp /usr/local/bin/soffice --convert-to pdf --outdir /tmp /tmp/seed.csv >/dev/null
test -s /tmp/seed.pdf
cp -R /tmp/lo-profile /opt/quire/profile
sh "$here/lean.sh"
chmod -R a+rX /opt/quire
rm -rf /tmp/lo-profile /tmp/seed.*
