<q:design xmlns:q="urn:quire:office" xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main">
  <a:clrScheme name="Quire Editorial">
    <a:dk1><a:srgbClr val="222222"/></a:dk1>
    <a:lt1><a:srgbClr val="FFFFFF"/></a:lt1>
    <a:dk2><a:srgbClr val="12352F"/></a:dk2>
    <a:lt2><a:srgbClr val="F5F2EB"/></a:lt2>
    <a:accent1><a:srgbClr val="2E5E54"/></a:accent1>
    <a:accent2><a:srgbClr val="B5843A"/></a:accent2>
    <a:accent3><a:srgbClr val="7FAE9F"/></a:accent3>
    <a:accent4><a:srgbClr val="7A3E48"/></a:accent4>
    <a:accent5><a:srgbClr val="4A6A85"/></a:accent5>
    <a:accent6><a:srgbClr val="9AA39F"/></a:accent6>
    <a:hlink><a:srgbClr val="2E5E54"/></a:hlink>
    <a:folHlink><a:srgbClr val="7A3E48"/></a:folHlink>
  </a:clrScheme>
  <a:fontScheme name="Quire Editorial">
    <a:majorFont><a:latin typeface="Cambria"/><a:ea typeface=""/><a:cs typeface=""/></a:majorFont>
    <a:minorFont><a:latin typeface="Calibri"/><a:ea typeface=""/><a:cs typeface=""/></a:minorFont>
  </a:fontScheme>
  <p:titleStyle>
    <a:lvl1pPr algn="l"><a:lnSpc><a:spcPct val="90000"/></a:lnSpc><a:buNone/><a:defRPr sz="2700" b="0"><a:solidFill><a:schemeClr val="tx2"/></a:solidFill><a:latin typeface="+mj-lt"/><a:ea typeface="+mj-ea"/><a:cs typeface="+mj-cs"/></a:defRPr></a:lvl1pPr>
  </p:titleStyle>
  <a:buChar char="•"/>
  <p:sldMaster>
    <p:sp>
      <p:nvSpPr><p:cNvPr name="Rule"/><p:cNvSpPr/><p:nvPr userDrawn="1"/></p:nvSpPr>
      <p:spPr><a:xfrm><a:off x="609600" y="1270000"/><a:ext cx="10972800" cy="12700"/></a:xfrm><a:prstGeom prst="rect"/><a:solidFill><a:schemeClr val="tx2"/></a:solidFill></p:spPr>
    </p:sp>
    <p:sp>
      <p:nvSpPr><p:cNvPr name="Footer Rule"/><p:cNvSpPr/><p:nvPr userDrawn="1"/></p:nvSpPr>
      <p:spPr><a:xfrm><a:off x="609600" y="6350000"/><a:ext cx="10972800" cy="6350"/></a:xfrm><a:prstGeom prst="rect"/><a:solidFill><a:schemeClr val="tx1"><a:lumMod val="25000"/><a:lumOff val="75000"/></a:schemeClr></a:solidFill></p:spPr>
    </p:sp>
    <p:sp>
      <p:nvSpPr><p:cNvPr name="Title"/><p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr><p:nvPr><p:ph type="title"/></p:nvPr></p:nvSpPr>
      <p:spPr><a:xfrm><a:off x="609600" y="279400"/><a:ext cx="10972800" cy="939800"/></a:xfrm><a:prstGeom prst="rect"/></p:spPr>
      <p:txBody><a:bodyPr wrap="square" lIns="0" tIns="45720" rIns="0" bIns="45720" anchor="b"><a:normAutofit/></a:bodyPr><a:p><a:r><a:t>Title</a:t></a:r></a:p></p:txBody>
    </p:sp>
  </p:sldMaster>
  <p:sldLayout name="Title Slide">
    <p:bg><p:bgRef idx="1001"><a:schemeClr val="bg2"/></p:bgRef></p:bg>
    <p:sp>
      <p:nvSpPr><p:cNvPr name="Panel"/><p:cNvSpPr/><p:nvPr userDrawn="1"/></p:nvSpPr>
      <p:spPr><a:xfrm><a:off x="8763000" y="0"/><a:ext cx="3429000" cy="6858000"/></a:xfrm><a:prstGeom prst="rect"/><a:solidFill><a:schemeClr val="tx2"/></a:solidFill></p:spPr>
    </p:sp>
    <p:sp>
      <p:nvSpPr><p:cNvPr name="Edge"/><p:cNvSpPr/><p:nvPr userDrawn="1"/></p:nvSpPr>
      <p:spPr><a:xfrm><a:off x="8686800" y="0"/><a:ext cx="76200" cy="6858000"/></a:xfrm><a:prstGeom prst="rect"/><a:solidFill><a:schemeClr val="accent2"/></a:solidFill></p:spPr>
    </p:sp>
    <p:sp>
      <p:nvSpPr><p:cNvPr name="Rule"/><p:cNvSpPr/><p:nvPr userDrawn="1"/></p:nvSpPr>
      <p:spPr><a:xfrm><a:off x="914400" y="4191000"/><a:ext cx="6858000" cy="12700"/></a:xfrm><a:prstGeom prst="rect"/><a:solidFill><a:schemeClr val="tx2"/></a:solidFill></p:spPr>
    </p:sp>
    <p:sp>
      <p:nvSpPr><p:cNvPr name="Title"/><p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr><p:nvPr><p:ph type="ctrTitle"/></p:nvPr></p:nvSpPr>
      <p:spPr><a:xfrm><a:off x="914400" y="1397000"/><a:ext cx="7112000" cy="2616200"/></a:xfrm><a:prstGeom prst="rect"/></p:spPr>
      <p:txBody><a:bodyPr anchor="b"/><a:lstStyle><a:lvl1pPr marL="0" indent="0"><a:buNone/><a:defRPr sz="4400"><a:solidFill><a:schemeClr val="tx2"/></a:solidFill></a:defRPr></a:lvl1pPr></a:lstStyle><a:p><a:r><a:t>Title</a:t></a:r></a:p></p:txBody>
    </p:sp>
    <p:sp>
      <p:nvSpPr><p:cNvPr name="Subtitle"/><p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr><p:nvPr><p:ph type="subTitle" idx="1"/></p:nvPr></p:nvSpPr>
      <p:spPr><a:xfrm><a:off x="914400" y="4343400"/><a:ext cx="7112000" cy="1270000"/></a:xfrm><a:prstGeom prst="rect"/></p:spPr>
      <p:txBody><a:bodyPr anchor="t"/><a:lstStyle><a:lvl1pPr marL="0" indent="0"><a:buNone/><a:defRPr sz="2000"><a:solidFill><a:schemeClr val="tx1"><a:lumMod val="65000"/><a:lumOff val="35000"/></a:schemeClr></a:solidFill></a:defRPr></a:lvl1pPr></a:lstStyle><a:p><a:r><a:t>Subtitle</a:t></a:r></a:p></p:txBody>
    </p:sp>
  </p:sldLayout>
  <p:sldLayout name="Section Header">
    <p:bg><p:bgRef idx="1001"><a:schemeClr val="bg2"/></p:bgRef></p:bg>
    <p:sp>
      <p:nvSpPr><p:cNvPr name="Rule"/><p:cNvSpPr/><p:nvPr userDrawn="1"/></p:nvSpPr>
      <p:spPr><a:xfrm><a:off x="914400" y="3810000"/><a:ext cx="10363200" cy="12700"/></a:xfrm><a:prstGeom prst="rect"/><a:solidFill><a:schemeClr val="tx2"/></a:solidFill></p:spPr>
    </p:sp>
    <p:sp>
      <p:nvSpPr><p:cNvPr name="Title"/><p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr><p:nvPr><p:ph type="title"/></p:nvPr></p:nvSpPr>
      <p:spPr><a:xfrm><a:off x="914400" y="1778000"/><a:ext cx="10363200" cy="1879600"/></a:xfrm><a:prstGeom prst="rect"/></p:spPr>
      <p:txBody><a:bodyPr anchor="b"/><a:lstStyle><a:lvl1pPr marL="0" indent="0"><a:buNone/><a:defRPr sz="3800"><a:solidFill><a:schemeClr val="tx2"/></a:solidFill></a:defRPr></a:lvl1pPr></a:lstStyle><a:p><a:r><a:t>Title</a:t></a:r></a:p></p:txBody>
    </p:sp>
    <p:sp>
      <p:nvSpPr><p:cNvPr name="Text"/><p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr><p:nvPr><p:ph type="body" idx="1"/></p:nvPr></p:nvSpPr>
      <p:spPr><a:xfrm><a:off x="914400" y="3962400"/><a:ext cx="10363200" cy="1143000"/></a:xfrm><a:prstGeom prst="rect"/></p:spPr>
      <p:txBody><a:bodyPr anchor="t"/><a:lstStyle><a:lvl1pPr marL="0" indent="0"><a:buNone/><a:defRPr sz="2000"><a:solidFill><a:schemeClr val="tx1"><a:lumMod val="65000"/><a:lumOff val="35000"/></a:schemeClr></a:solidFill></a:defRPr></a:lvl1pPr></a:lstStyle><a:p><a:r><a:t>Text</a:t></a:r></a:p></p:txBody>
    </p:sp>
  </p:sldLayout>
  <a:tblStyle styleId="{7D3C9A41-52E8-4B06-9F17-C4A85E20D6B3}" styleName="Quire">
    <a:wholeTbl>
      <a:tcTxStyle><a:fontRef idx="minor"/><a:schemeClr val="tx1"/></a:tcTxStyle>
      <a:tcStyle>
        <a:tcBdr>
          <a:left><a:ln><a:noFill/></a:ln></a:left><a:right><a:ln><a:noFill/></a:ln></a:right><a:top><a:ln><a:noFill/></a:ln></a:top>
          <a:bottom><a:ln w="9525"><a:solidFill><a:schemeClr val="tx1"><a:lumMod val="20000"/><a:lumOff val="80000"/></a:schemeClr></a:solidFill></a:ln></a:bottom>
          <a:insideH><a:ln w="9525"><a:solidFill><a:schemeClr val="tx1"><a:lumMod val="20000"/><a:lumOff val="80000"/></a:schemeClr></a:solidFill></a:ln></a:insideH>
          <a:insideV><a:ln><a:noFill/></a:ln></a:insideV>
        </a:tcBdr>
        <a:fill><a:noFill/></a:fill>
      </a:tcStyle>
    </a:wholeTbl>
    <a:band2H><a:tcStyle><a:fill><a:solidFill><a:schemeClr val="accent1"><a:alpha val="9000"/></a:schemeClr></a:solidFill></a:fill></a:tcStyle></a:band2H>
    <a:lastRow>
      <a:tcTxStyle b="on"><a:schemeClr val="tx1"/></a:tcTxStyle>
      <a:tcStyle>
        <a:tcBdr><a:top><a:ln w="19050"><a:solidFill><a:schemeClr val="tx2"/></a:solidFill></a:ln></a:top></a:tcBdr>
        <a:fill><a:solidFill><a:schemeClr val="accent1"><a:alpha val="9000"/></a:schemeClr></a:solidFill></a:fill>
      </a:tcStyle>
    </a:lastRow>
    <a:firstRow>
      <a:tcTxStyle b="on"><a:schemeClr val="tx2"/></a:tcTxStyle>
      <a:tcStyle>
        <a:tcBdr><a:bottom><a:ln w="19050"><a:solidFill><a:schemeClr val="tx2"/></a:solidFill></a:ln></a:bottom></a:tcBdr>
        <a:fill><a:solidFill><a:schemeClr val="bg2"/></a:solidFill></a:fill>
      </a:tcStyle>
    </a:firstRow>
  </a:tblStyle>
</q:design>
