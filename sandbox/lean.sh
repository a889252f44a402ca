#!/bin/sh
# Prepares what quire's own LibreOfficeKit starts from: LibreOffice's settings and services without those that only
# cost time, and a sample of each format to warm up on. soffice itself stays as Debian made it.
set -eu
office=/usr/lib/libreoffice
lean=/opt/quire/lean

rm -rf "$lean"
install -d "$lean/registry/res" "$lean/config/soffice.cfg"

# Menus, toolbars, shortcuts and wizards are over half of the settings.
unseen='\w+Commands|\w+WindowState|Accelerators|Controller|Factories|PresenterScreen|Sidebar|TableWizard|ToolbarMode|UISort'
for file in "$office"/share/registry/*.xcd "$office"/share/registry/res/*.xcd; do
    perl -0pe 's{<oor:component-data [^>]*oor:name="(?:'"$unseen"')".*?</oor:component-data>}{}gs' "$file" \
        >"$lean/${file#"$office"/share/}"
done
# LibreOffice's own macros and toolbars are looked for where there are none. Of the icons, those stay that can be drawn
# in a file, such as the one for a missing picture.
sed -i "s#\$(insturl)/share/\(basic\|config\)\"#file://$lean/\1\"#" "$lean/registry/main.xcd"
python3 - "$office/share/config/images_colibre.zip" "$lean/config/images_colibre.zip" <<'END'
import re, sys, zipfile
with zipfile.ZipFile(sys.argv[1]) as icons, zipfile.ZipFile(sys.argv[2], "w") as kept:
    kept.writestr("links.txt", re.sub(rb"(?m)^cmd/.*\n", b"", icons.read("links.txt")))
    linked = kept.read("links.txt").decode().split()
    for name in icons.namelist():
        if name != "links.txt" and (not name.startswith("cmd/") or name in linked):
            kept.writestr(name, icons.read(name))
END
# To look for signatures in a file, LibreOffice sets up NSS and starts GnuPG five times.
perl -0pe 's{<component [^>]*/libxmlsecurity\.so">.*?</component>}{}s' "$office/program/services/services.rdb" \
    >"$lean/services.rdb"
# A calculation needs no more than the fonts that columns are usually measured in.
cat >"$lean/fonts.conf" <<END
<fontconfig>
  <dir>/usr/share/fonts/truetype/crosextra</dir>
  <dir>/usr/share/fonts/truetype/liberation</dir>
  <cachedir>/var/cache/fontconfig</cachedir>
  <include>/etc/fonts/conf.d/30-metric-aliases.conf</include>
</fontconfig>
END

cd "$(mktemp -d)"
echo 'Sample,1,=B1*2' >sample.csv
echo 'Sample' >sample.txt
space=urn:oasis:names:tc:opendocument:xmlns
cat >sample.fodp <<END
<?xml version="1.0"?>
<office:document xmlns:office="$space:office:1.0" xmlns:draw="$space:drawing:1.0" xmlns:text="$space:text:1.0"
 office:mimetype="application/vnd.oasis.opendocument.presentation"><office:body><office:presentation><draw:page>
<draw:frame><draw:text-box><text:p>Sample</text:p></draw:text-box></draw:frame>
</draw:page></office:presentation></office:body></office:document>
END
for pair in csv:xlsx txt:docx fodp:pptx; do
    HOME=/tmp /usr/local/bin/soffice --convert-to "${pair#*:}" --outdir "$lean" "sample.${pair%:*}" >/dev/null
    test -s "$lean/sample.${pair#*:}"
done
rm -r "$PWD"
