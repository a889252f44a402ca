<a:tblStyle xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" styleId="{7D3C9A41-52E8-4B06-9F17-C4A85E20D6B3}" styleName="Quire">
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
    <a:tcTxStyle b="on"><a:schemeClr val="bg1"/></a:tcTxStyle>
    <a:tcStyle><a:fill><a:solidFill><a:schemeClr val="tx2"/></a:solidFill></a:fill></a:tcStyle>
  </a:firstRow>
</a:tblStyle>
