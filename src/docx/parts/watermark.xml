<w:r>
  <w:rPr><w:noProof/></w:rPr>
  <w:pict>
    <v:shapetype id="_x0000_t136" coordsize="21600,21600" o:spt="136" adj="10800" path="m0,l21600,m0,21600l21600,21600e">
      <v:path textpathok="t"/>
      <v:textpath on="t" fitshape="t"/>
    </v:shapetype>
    <v:shape type="#_x0000_t136" o:allowincell="f" stroked="f" style="position:absolute;margin-left:0;margin-top:0;width:460pt;rotation:315;z-index:-1000;mso-position-horizontal:center;mso-position-horizontal-relative:margin;mso-position-vertical:center;mso-position-vertical-relative:margin">
      <v:fill opacity=".5"/>
      <v:textpath style="font-family:&quot;Calibri&quot;;font-size:1pt"/>
    </v:shape>
  </w:pict>
</w:r>
