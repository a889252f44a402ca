/* The order of each element's children, as ISO 29500 has it. Writing and checking both go by this table. */
#include "opc/child_order.h"

#include <assert.h>

#define FILLS "a:noFill|a:solidFill|a:gradFill|a:blipFill|a:pattFill|a:grpFill"
#define EFFECTS "a:effectLst|a:effectDag"
#define BLOCKS "w:p|w:tbl|w:sdt|w:customXml|w:altChunk"

/* Kinds of an element that differ only in which children they may have share a line. */
const ChildOrder child_orders[] = {
    /* Documents. Word puts up with properties in any order. */
    {"w:rPr",
     "w:ins w:del w:moveFrom w:moveTo w:rStyle w:rFonts w:b w:bCs w:i w:iCs w:caps w:smallCaps w:strike w:dstrike "
     "w:outline w:shadow w:emboss w:imprint w:noProof w:snapToGrid w:vanish w:webHidden w:color w:spacing w:w w:kern "
     "w:position w:sz w:szCs w:highlight w:u w:effect w:bdr w:shd w:fitText w:vertAlign w:rtl w:cs w:em w:lang "
     "w:eastAsianLayout w:specVanish w:oMath w14:glow w14:shadow w14:reflection w14:textOutline w14:textFill "
     "w14:scene3d w14:props3d w14:ligatures w14:numForm w14:numSpacing w14:stylisticSets w14:cntxtAlts w:rPrChange",
     ORDER_TOLERATED},
    {"w:pPr",
     "w:pStyle w:keepNext w:keepLines w:pageBreakBefore w:framePr w:widowControl w:numPr w:suppressLineNumbers w:pBdr "
     "w:shd w:tabs w:suppressAutoHyphens w:kinsoku w:wordWrap w:overflowPunct w:topLinePunct w:autoSpaceDE "
     "w:autoSpaceDN w:bidi w:adjustRightInd w:snapToGrid w:spacing w:ind w:contextualSpacing w:mirrorIndents "
     "w:suppressOverlap w:jc w:textDirection w:textAlignment w:textboxTightWrap w:outlineLvl w:divId w:cnfStyle w:rPr "
     "w:sectPr w:pPrChange",
     ORDER_TOLERATED},
    {"w:numPr", "w:ilvl w:numId w:numberingChange w:ins", ORDER_TOLERATED},
    {"w:tcPr",
     "w:cnfStyle w:tcW w:gridSpan w:hMerge w:vMerge w:tcBorders w:shd w:noWrap w:tcMar w:textDirection w:tcFitText "
     "w:vAlign w:hideMark w:headers w:cellIns w:cellDel w:cellMerge w:tcPrChange",
     ORDER_TOLERATED},
    {"w:trPr", "w:cantSplit w:trHeight w:tblHeader w:gridBefore w:gridAfter w:ins w:del w:trPrChange", ORDER_USUAL},
    {"w:tblPr",
     "w:tblStyle w:tblpPr w:tblOverlap w:bidiVisual w:tblStyleRowBandSize w:tblStyleColBandSize w:tblW w:jc "
     "w:tblCellSpacing w:tblInd w:tblBorders w:shd w:tblLayout w:tblCellMar w:tblLook w:tblCaption w:tblDescription "
     "w:tblPrChange",
     ORDER_TOLERATED},
    {"w:sectPr",
     "w:headerReference w:footerReference w:footnotePr w:endnotePr w:type w:pgSz w:pgMar w:paperSrc w:pgBorders "
     "w:lnNumType w:pgNumType w:cols w:formProt w:vAlign w:noEndnote w:titlePg w:textDirection w:bidi w:rtlGutter "
     "w:docGrid w:printerSettings w15:footnoteColumns w:sectPrChange",
     ORDER_USUAL},
    {"w:style",
     "w:name w:aliases w:basedOn w:next w:link w:autoRedefine w:hidden w:uiPriority w:semiHidden w:unhideWhenUsed "
     "w:qFormat w:locked w:personal w:personalCompose w:personalReply w:rsid w:pPr w:rPr w:tblPr w:trPr w:tcPr "
     "w:tblStylePr",
     ORDER_TOLERATED},
    {"w:settings",
     "w:writeProtection w:view w:zoom w:removePersonalInformation w:removeDateAndTime w:doNotDisplayPageBoundaries "
     "w:displayBackgroundShape w:printPostScriptOverText w:printFractionalCharacterWidth w:printFormsData "
     "w:embedTrueTypeFonts w:embedSystemFonts w:saveSubsetFonts w:saveFormsData w:mirrorMargins w:alignBordersAndEdges "
     "w:bordersDoNotSurroundHeader w:bordersDoNotSurroundFooter w:gutterAtTop w:hideSpellingErrors "
     "w:hideGrammaticalErrors w:activeWritingStyle w:proofState w:formsDesign w:attachedTemplate w:linkStyles "
     "w:stylePaneFormatFilter w:stylePaneSortMethod w:documentType w:mailMerge w:revisionView w:trackRevisions "
     "w:doNotTrackMoves w:doNotTrackFormatting w:documentProtection w:autoFormatOverride w:styleLockTheme "
     "w:styleLockQFSet w:defaultTabStop w:autoHyphenation w:consecutiveHyphenLimit w:hyphenationZone "
     "w:doNotHyphenateCaps w:showEnvelope w:summaryLength w:clickAndTypeStyle w:defaultTableStyle w:evenAndOddHeaders "
     "w:bookFoldRevPrinting w:bookFoldPrinting w:bookFoldPrintingSheets w:drawingGridHorizontalSpacing "
     "w:drawingGridVerticalSpacing w:displayHorizontalDrawingGridEvery w:displayVerticalDrawingGridEvery "
     "w:doNotUseMarginsForDrawingGridOrigin w:drawingGridHorizontalOrigin w:drawingGridVerticalOrigin "
     "w:doNotShadeFormData w:noPunctuationKerning w:characterSpacingControl w:printTwoOnOne w:strictFirstAndLastChars "
     "w:noLineBreaksAfter w:noLineBreaksBefore w:savePreviewPicture w:doNotValidateAgainstSchema w:saveInvalidXml "
     "w:ignoreMixedContent w:alwaysShowPlaceholderText w:doNotDemarcateInvalidXml w:saveXmlDataOnly "
     "w:useXSLTWhenSaving w:saveThroughXslt w:showXMLTags w:alwaysMergeEmptyNamespace w:updateFields "
     "w:hdrShapeDefaults w:footnotePr w:endnotePr w:compat w:docVars w:rsids m:mathPr w:attachedSchema w:themeFontLang "
     "w:clrSchemeMapping w:doNotIncludeSubdocsInStats w:doNotAutoCompressPictures w:forceUpgrade w:captions "
     "w:readModeInkLockDown w:smartTagType w:shapeDefaults w:doNotEmbedSmartTags w:decimalSymbol w:listSeparator",
     ORDER_TOLERATED},
    {"w:p", "w:pPr w:r|w:hyperlink|w:ins|w:del|w:sdt|w:fldSimple", ORDER_REQUIRED},
    {"w:r", "w:rPr w:t|w:delText|w:br|w:tab|w:drawing|w:fldChar|w:instrText", ORDER_REQUIRED},
    {"w:tbl", "w:tblPr w:tblGrid w:tr", ORDER_REQUIRED},
    {"w:tblGrid", "w:gridCol w:tblGridChange", ORDER_REQUIRED},
    {"w:tr", "w:tblPrEx w:trPr w:tc", ORDER_REQUIRED},
    {"w:tc", "w:tcPr " BLOCKS, ORDER_REQUIRED},
    {"w:body", BLOCKS " w:sectPr", ORDER_REQUIRED},
    {"w:numbering", "w:numPicBullet w:abstractNum w:num w:numIdMacAtCleanup", ORDER_REQUIRED},
    {"w:styles", "w:docDefaults w:latentStyles w:style", ORDER_TOLERATED},
    {"w:docDefaults", "w:rPrDefault w:pPrDefault", ORDER_TOLERATED},
    {"w:ddList", "w:result w:default w:listEntry", ORDER_TOLERATED},
    {"w14:checkbox", "w14:checked w14:checkedState w14:uncheckedState", ORDER_TOLERATED},

    /* Workbooks */
    {"x:worksheet x:chartsheet x:dialogsheet",
     "x:sheetPr x:dimension x:sheetViews x:sheetFormatPr x:cols x:sheetData x:sheetCalcPr x:sheetProtection "
     "x:protectedRanges x:scenarios x:autoFilter x:sortState x:dataConsolidate x:customSheetViews x:mergeCells "
     "x:phoneticPr x:conditionalFormatting x:dataValidations x:hyperlinks x:printOptions x:pageMargins x:pageSetup "
     "x:headerFooter x:rowBreaks x:colBreaks x:customProperties x:cellWatches x:ignoredErrors x:smartTags x:drawing "
     "x:legacyDrawing x:legacyDrawingHF x:drawingHF x:picture x:oleObjects x:controls x:webPublishItems x:tableParts "
     "x:extLst",
     ORDER_REQUIRED},
    {"x:workbook",
     "x:fileVersion x:fileSharing x:workbookPr x:workbookProtection x:bookViews x:sheets x:functionGroups "
     "x:externalReferences x:definedNames x:calcPr x:oleSize x:customWorkbookViews x:pivotCaches x:smartTagPr "
     "x:smartTagTypes x:webPublishing x:fileRecoveryPr x:webPublishObjects x:extLst",
     ORDER_REQUIRED},
    {"x:sheetPr", "x:tabColor x:outlinePr x:pageSetUpPr", ORDER_REQUIRED},
    {"x:headerFooter", "x:oddHeader x:oddFooter x:evenHeader x:evenFooter x:firstHeader x:firstFooter", ORDER_REQUIRED},
    {"x:table", "x:autoFilter x:sortState x:tableColumns x:tableStyleInfo x:extLst", ORDER_REQUIRED},
    {"x:styleSheet",
     "x:numFmts x:fonts x:fills x:borders x:cellStyleXfs x:cellXfs x:cellStyles x:dxfs x:tableStyles x:colors x:extLst",
     ORDER_REQUIRED},
    {"x:font x:rPr",
     "x:b x:i x:strike x:condense x:extend x:outline x:shadow x:u x:vertAlign x:sz x:color x:name x:family x:charset "
     "x:scheme",
     ORDER_USUAL},
    {"x:border", "x:start|x:left x:end|x:right x:top x:bottom x:diagonal x:vertical x:horizontal", ORDER_REQUIRED},
    {"x:xf x:dxf", "x:font x:numFmt x:fill x:alignment x:border x:protection x:extLst", ORDER_REQUIRED},
    {"x:metadata",
     "x:metadataTypes x:metadataStrings x:mdxMetadata x:futureMetadata x:cellMetadata x:valueMetadata x:extLst",
     ORDER_REQUIRED},
    {"x:pivotTableDefinition",
     "x:location x:pivotFields x:rowFields x:rowItems x:colFields x:colItems x:pageFields x:dataFields x:formats "
     "x:conditionalFormats x:chartFormats x:pivotHierarchies x:pivotTableStyleInfo x:filters x:rowHierarchiesUsage "
     "x:colHierarchiesUsage x:extLst",
     ORDER_REQUIRED},
    {"x:pivotField", "x:items x:autoSortScope x:extLst", ORDER_REQUIRED},
    {"x:pivotCacheDefinition",
     "x:cacheSource x:cacheFields x:cacheHierarchies x:kpis x:tupleCache x:calculatedItems x:calculatedMembers "
     "x:dimensions x:measureGroups x:maps x:extLst",
     ORDER_REQUIRED},
    {"x:cacheField", "x:sharedItems x:fieldGroup x:mpMap x:extLst", ORDER_REQUIRED},
    {"x:fieldGroup", "x:rangePr x:discretePr x:groupItems", ORDER_REQUIRED},

    /* Shapes and their text */
    {"a:p", "a:pPr a:r|a:br|a:fld|a14:m a:endParaRPr", ORDER_REQUIRED},
    {"a:r a:br a:fld", "a:rPr a:pPr a:t", ORDER_REQUIRED},
    {"a:rPr a:endParaRPr a:defRPr",
     "a:ln " FILLS " " EFFECTS " a:highlight a:uLnTx|a:uLn a:uFillTx|a:uFill a:latin a:ea a:cs a:sym a:hlinkClick "
     "a:hlinkMouseOver a:rtl a:extLst",
     ORDER_REQUIRED},
    {"a:pPr a:defPPr a:lvl1pPr a:lvl2pPr a:lvl3pPr a:lvl4pPr a:lvl5pPr a:lvl6pPr a:lvl7pPr a:lvl8pPr a:lvl9pPr",
     "a:lnSpc a:spcBef a:spcAft a:buClrTx|a:buClr a:buSzTx|a:buSzPct|a:buSzPts a:buFontTx|a:buFont "
     "a:buNone|a:buAutoNum|a:buChar|a:buBlip a:tabLst a:defRPr a:extLst",
     ORDER_REQUIRED},
    {"a:lstStyle p:defaultTextStyle p:titleStyle p:bodyStyle p:otherStyle p:notesStyle",
     "a:defPPr a:lvl1pPr a:lvl2pPr a:lvl3pPr a:lvl4pPr a:lvl5pPr a:lvl6pPr a:lvl7pPr a:lvl8pPr a:lvl9pPr a:extLst",
     ORDER_REQUIRED},
    {"p:txBody a:txBody xdr:txBody c:rich c:txPr", "a:bodyPr a:lstStyle a:p", ORDER_REQUIRED},
    {"a:bodyPr", "a:prstTxWarp a:noAutofit|a:normAutofit|a:spAutoFit a:scene3d a:sp3d|a:flatTx a:extLst",
     ORDER_REQUIRED},
    {"p:spPr p:grpSpPr c:spPr cx:spPr xdr:spPr pic:spPr wps:spPr",
     "a:xfrm a:custGeom|a:prstGeom " FILLS " a:ln " EFFECTS " a:scene3d a:sp3d a:extLst", ORDER_REQUIRED},
    {"a:xfrm p:xfrm", "a:off a:ext a:chOff a:chExt", ORDER_REQUIRED},
    {"a:ln a:lnL a:lnR a:lnT a:lnB",
     FILLS " a:prstDash|a:custDash a:round|a:bevel|a:miter a:headEnd a:tailEnd a:extLst", ORDER_REQUIRED},
    {"p:blipFill a:blipFill pic:blipFill xdr:blipFill", "a:blip a:srcRect a:tile|a:stretch", ORDER_REQUIRED},
    {"a:tbl", "a:tblPr a:tblGrid a:tr", ORDER_REQUIRED},
    {"a:tc", "a:txBody a:tcPr a:extLst", ORDER_REQUIRED},
    {"a:tcPr", "a:lnL a:lnR a:lnT a:lnB a:lnTlToBr a:lnBlToTr a:cell3D " FILLS " a:headers a:extLst", ORDER_REQUIRED},

    /* Decks */
    {"p:presentation",
     "p:sldMasterIdLst p:notesMasterIdLst p:handoutMasterIdLst p:sldIdLst p:sldSz p:notesSz p:smartTags "
     "p:embeddedFontLst p:custShowLst p:photoAlbum p:custDataLst p:kinsoku p:defaultTextStyle p:modifyVerifier "
     "p:extLst",
     ORDER_REQUIRED},
    {"p:sld p:sldLayout", "p:cSld p:clrMapOvr p:transition p:timing p:hf p:extLst", ORDER_REQUIRED},
    {"p:sldMaster", "p:cSld p:clrMap p:sldLayoutIdLst p:transition p:timing p:hf p:txStyles p:extLst", ORDER_REQUIRED},
    {"p:cSld", "p:bg p:spTree p:custDataLst p:controls p:extLst", ORDER_REQUIRED},
    {"p:sp p:pic p:cxnSp", "p:nvSpPr|p:nvPicPr|p:nvCxnSpPr p:blipFill p:spPr p:style p:txBody p:extLst",
     ORDER_REQUIRED},
    {"p:graphicFrame", "p:nvGraphicFramePr p:xfrm a:graphic p:extLst", ORDER_REQUIRED},
    {"p:nvPr", "p:ph a:audioCd|a:wavAudioFile|a:audioFile|a:videoFile|a:quickTimeFile p:custDataLst p:extLst",
     ORDER_REQUIRED},
    {"p:cNvCxnSpPr", "a:cxnSpLocks a:stCxn a:endCxn a:extLst", ORDER_REQUIRED},
    {"p:timing", "p:tnLst p:bldLst p:extLst", ORDER_REQUIRED},
    {"p:cTn", "p:stCondLst p:endCondLst p:endSync p:iterate p:childTnLst p:subTnLst", ORDER_REQUIRED},
    {"p14:section", "p14:sldIdLst p14:extLst", ORDER_REQUIRED},

    /* Charts */
    {"c:chartSpace",
     "c:date1904 c:lang c:roundedCorners c:style c:clrMapOvr c:pivotSource c:protection c:chart c:spPr c:txPr "
     "c:externalData c:printSettings c:userShapes c:extLst",
     ORDER_REQUIRED},
    /* Excel 2016 writes its extensions before showDLblsOverMax. */
    {"c:chart",
     "c:title c:autoTitleDeleted c:pivotFmts c:view3D c:floor c:sideWall c:backWall c:plotArea c:legend c:plotVisOnly "
     "c:dispBlanksAs c:showDLblsOverMax|c:extLst",
     ORDER_REQUIRED},
    {"c:barChart c:bar3DChart c:lineChart c:line3DChart c:areaChart c:area3DChart c:pieChart c:pie3DChart c:ofPieChart "
     "c:doughnutChart c:scatterChart c:bubbleChart c:radarChart c:stockChart c:surfaceChart c:surface3DChart",
     "c:barDir c:grouping c:scatterStyle c:radarStyle c:ofPieType c:wireframe c:varyColors c:ser c:dLbls c:dropLines "
     "c:hiLowLines c:upDownBars c:gapWidth c:gapDepth c:overlap c:splitType c:splitPos c:custSplit c:secondPieSize "
     "c:serLines c:marker c:smooth c:firstSliceAng c:holeSize c:shape c:bubble3D c:bubbleScale c:showNegBubbles "
     "c:sizeRepresents c:axId c:extLst",
     ORDER_REQUIRED},
    {"c:ser",
     "c:idx c:order c:tx c:spPr c:invertIfNegative|c:pictureOptions|c:marker|c:explosion c:dPt c:dLbls c:trendline "
     "c:errBars c:cat|c:xVal c:val|c:yVal c:smooth|c:shape|c:bubbleSize c:bubble3D c:extLst",
     ORDER_REQUIRED},
    {"c:dPt", "c:idx c:invertIfNegative c:marker c:bubble3D c:explosion c:spPr c:pictureOptions c:extLst",
     ORDER_REQUIRED},
    {"c:marker", "c:symbol c:size c:spPr c:extLst", ORDER_REQUIRED},
    {"c:dLbls c:dLbl",
     "c:idx c:dLbl c:delete c:layout c:tx c:numFmt c:spPr c:txPr c:dLblPos c:showLegendKey c:showVal c:showCatName "
     "c:showSerName c:showPercent c:showBubbleSize c:separator c:showLeaderLines c:leaderLines c:extLst",
     ORDER_REQUIRED},
    {"c:catAx c:valAx c:dateAx c:serAx",
     "c:axId c:scaling c:delete c:axPos c:majorGridlines c:minorGridlines c:title c:numFmt c:majorTickMark "
     "c:minorTickMark c:tickLblPos c:spPr c:txPr c:crossAx c:crosses c:crossesAt c:crossBetween c:auto c:lblAlgn "
     "c:lblOffset c:baseTimeUnit c:majorUnit c:majorTimeUnit c:minorUnit c:minorTimeUnit c:dispUnits c:tickLblSkip "
     "c:tickMarkSkip c:noMultiLvlLbl c:extLst",
     ORDER_REQUIRED},
    {"c:scaling", "c:logBase c:orientation c:max c:min c:extLst", ORDER_REQUIRED},
    {"c:legend", "c:legendPos c:legendEntry c:layout c:overlay c:spPr c:txPr c:extLst", ORDER_REQUIRED},
    {"c:numRef c:strRef c:multiLvlStrRef c15:datalabelsRange",
     "c:f|c15:f c:numCache|c:strCache|c:multiLvlStrCache|c15:dlblRangeCache c:extLst", ORDER_REQUIRED},
    {"c:numCache c:strCache c15:dlblRangeCache", "c:formatCode c:ptCount c:pt c:extLst", ORDER_REQUIRED},
    {"cx:chartData", "cx:externalData cx:data cx:extLst", ORDER_REQUIRED},
    {"cx:plotAreaRegion", "cx:plotSurface cx:series cx:extLst", ORDER_REQUIRED},
    {"cx:series",
     "cx:tx cx:spPr cx:valueColors cx:valueColorPositions cx:dataPt cx:dataLabels cx:dataId cx:layoutPr cx:axisId "
     "cx:extLst",
     ORDER_REQUIRED},
    {"cx:layoutPr", "cx:subtotals cx:extLst", ORDER_REQUIRED},
    {0},
};

const ChildOrder *child_order_of(const char *parent) {
    /* A few names are asked for again and again. A guess is checked, so a wrong one only costs time. */
    static _Thread_local uint8_t guesses[256];
    static_assert(COUNT(child_orders) <= UINT8_MAX, "a guess is one byte");
    unsigned hash = 0;
    for (const char *at = parent; *at; at++)
        hash = hash * 31 + (unsigned char)*at;
    uint8_t *guess = &guesses[hash % COUNT(guesses)];
    if (text_in(parent, child_orders[*guess].parents))
        return &child_orders[*guess];
    for (const ChildOrder *order = child_orders; order->parents; order++) {
        if (text_in(parent, order->parents)) {
            *guess = (uint8_t)(order - child_orders);
            return order;
        }
    }
    return NULL;
}

int child_rank(const ChildOrder *order, const char *name) {
    size_t size = strlen(name);
    int rank = 0;
    for (const char *at = order ? order->children : ""; *at; at += *at != 0) {
        size_t length = strcspn(at, " |");
        if (length == size && !memcmp(at, name, size))
            return rank;
        at += length;
        rank += *at == ' ';
    }
    return -1;
}
