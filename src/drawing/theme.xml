<a:theme xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" name="Quire">
  <a:themeElements>
    <a:clrScheme name="Quire">
      <a:dk1><a:srgbClr val="1A1A1A"/></a:dk1>
      <a:lt1><a:srgbClr val="FFFFFF"/></a:lt1>
      <a:dk2><a:srgbClr val="17324D"/></a:dk2>
      <a:lt2><a:srgbClr val="EEF2F6"/></a:lt2>
      <a:accent1><a:srgbClr val="1F5F9E"/></a:accent1>
      <a:accent2><a:srgbClr val="E07B27"/></a:accent2>
      <a:accent3><a:srgbClr val="2A9D8F"/></a:accent3>
      <a:accent4><a:srgbClr val="8A5FA8"/></a:accent4>
      <a:accent5><a:srgbClr val="C8A02B"/></a:accent5>
      <a:accent6><a:srgbClr val="6B7C8F"/></a:accent6>
      <a:hlink><a:srgbClr val="1F5F9E"/></a:hlink>
      <a:folHlink><a:srgbClr val="8A5FA8"/></a:folHlink>
    </a:clrScheme>
    <a:fontScheme name="Quire">
      <a:majorFont><a:latin typeface="Calibri"/><a:ea typeface=""/><a:cs typeface=""/></a:majorFont>
      <a:minorFont><a:latin typeface="Calibri"/><a:ea typeface=""/><a:cs typeface=""/></a:minorFont>
    </a:fontScheme>
    <a:fmtScheme name="Quire">
      <a:fillStyleLst>
        <a:solidFill><a:schemeClr val="phClr"/></a:solidFill>
        <a:solidFill><a:schemeClr val="phClr"/></a:solidFill>
        <a:solidFill><a:schemeClr val="phClr"/></a:solidFill>
      </a:fillStyleLst>
      <a:lnStyleLst>
        <a:ln w="6350"><a:solidFill><a:schemeClr val="phClr"/></a:solidFill></a:ln>
        <a:ln w="12700"><a:solidFill><a:schemeClr val="phClr"/></a:solidFill></a:ln>
        <a:ln w="19050"><a:solidFill><a:schemeClr val="phClr"/></a:solidFill></a:ln>
      </a:lnStyleLst>
      <a:effectStyleLst>
        <a:effectStyle><a:effectLst/></a:effectStyle>
        <a:effectStyle><a:effectLst/></a:effectStyle>
        <a:effectStyle><a:effectLst/></a:effectStyle>
      </a:effectStyleLst>
      <a:bgFillStyleLst>
        <a:solidFill><a:schemeClr val="phClr"/></a:solidFill>
        <a:solidFill><a:schemeClr val="phClr"/></a:solidFill>
        <a:solidFill><a:schemeClr val="phClr"/></a:solidFill>
      </a:bgFillStyleLst>
    </a:fmtScheme>
  </a:themeElements>
</a:theme>
