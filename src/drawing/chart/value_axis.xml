<c:valAx xmlns:c="http://schemas.openxmlformats.org/drawingml/2006/chart" xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main">
  <c:axId/><c:scaling><c:orientation val="minMax"/></c:scaling><c:delete val="0"/><c:axPos val="l"/>
  <c:majorGridlines>
    <c:spPr><a:ln w="6350"><a:solidFill><a:schemeClr val="tx1"><a:alpha val="14000"/></a:schemeClr></a:solidFill></a:ln></c:spPr>
  </c:majorGridlines>
  <c:numFmt formatCode="General" sourceLinked="1"/>
  <c:majorTickMark val="none"/><c:minorTickMark val="none"/><c:tickLblPos val="nextTo"/>
  <c:spPr><a:ln><a:noFill/></a:ln></c:spPr>
  <c:crossAx/><c:crosses val="autoZero"/><c:crossBetween val="midCat"/>
</c:valAx>
