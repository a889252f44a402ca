/* Elements that hold properties, whose children stand in an order that the schema fixes. */
#include "docx/core/editor.h"

static const struct {
    const char *name, *order;
} orders[] = {
    {"w:rPr",
     "w:ins w:del w:moveFrom w:moveTo w:rStyle w:rFonts w:b w:bCs w:i w:iCs w:caps w:smallCaps w:strike w:dstrike "
     "w:outline w:shadow w:emboss w:imprint w:noProof w:snapToGrid w:vanish w:webHidden w:color w:spacing w:w w:kern "
     "w:position w:sz w:szCs w:highlight w:u w:effect w:bdr w:shd w:fitText w:vertAlign w:rtl w:cs w:em w:lang "
     "w:eastAsianLayout w:specVanish w:oMath w14:glow w14:shadow w14:reflection w14:textOutline w14:textFill "
     "w14:scene3d w14:props3d w14:ligatures w14:numForm w14:numSpacing w14:stylisticSets w14:cntxtAlts w:rPrChange"},
    {"w:pPr", "w:pStyle w:keepNext w:keepLines w:pageBreakBefore w:framePr w:widowControl w:numPr "
              "w:suppressLineNumbers w:pBdr w:shd w:tabs w:suppressAutoHyphens w:kinsoku w:wordWrap w:overflowPunct "
              "w:topLinePunct w:autoSpaceDE w:autoSpaceDN w:bidi w:adjustRightInd w:snapToGrid w:spacing w:ind "
              "w:contextualSpacing w:mirrorIndents w:suppressOverlap w:jc w:textDirection w:textAlignment "
              "w:textboxTightWrap w:outlineLvl w:divId w:cnfStyle w:rPr w:sectPr w:pPrChange"},
    {"w:numPr", "w:ilvl w:numId w:numberingChange w:ins"},
    {"w:tcPr", "w:cnfStyle w:tcW w:gridSpan w:hMerge w:vMerge w:tcBorders w:shd w:noWrap w:tcMar w:textDirection "
               "w:tcFitText w:vAlign w:hideMark w:headers w:cellIns w:cellDel w:cellMerge w:tcPrChange"},
    {"w:trPr", "w:cantSplit w:trHeight w:tblHeader w:gridBefore w:gridAfter w:ins w:del w:trPrChange"},
    {"w:tblPr", "w:tblStyle w:tblpPr w:tblOverlap w:bidiVisual w:tblStyleRowBandSize w:tblStyleColBandSize w:tblW w:jc "
                "w:tblCellSpacing w:tblInd w:tblBorders w:shd w:tblLayout w:tblCellMar w:tblLook w:tblCaption "
                "w:tblDescription w:tblPrChange"},
    {"w:sectPr", "w:headerReference w:footerReference w:footnotePr w:endnotePr w:type w:pgSz w:pgMar w:paperSrc "
                 "w:pgBorders w:lnNumType w:pgNumType w:cols w:formProt w:vAlign w:noEndnote w:titlePg w:textDirection "
                 "w:bidi w:rtlGutter w:docGrid w:printerSettings w15:footnoteColumns w:sectPrChange"},
    {"w:style", "w:name w:aliases w:basedOn w:next w:link w:autoRedefine w:hidden w:uiPriority w:semiHidden "
                "w:unhideWhenUsed w:qFormat w:locked w:personal w:personalCompose w:personalReply w:rsid w:pPr w:rPr "
                "w:tblPr w:trPr w:tcPr w:tblStylePr"},
};

/* As far as the last that quire writes. Any other comes after these. */
static const char settings_order[] =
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
    "w:ignoreMixedContent w:alwaysShowPlaceholderText w:doNotDemarcateInvalidXml w:saveXmlDataOnly w:useXSLTWhenSaving "
    "w:saveThroughXslt w:showXMLTags w:alwaysMergeEmptyNamespace w:updateFields w:hdrShapeDefaults w:footnotePr "
    "w:endnotePr w:compat w:docVars";

static XmlNode *place_setting(XmlNode *settings, XmlNode *child) {
    int rank = text_index(child->name, settings_order);
    EACH_CHILD (other, settings)
        if (text_index(other->name, settings_order) < 0 || text_index(other->name, settings_order) > rank)
            return xml_insert_before(other, child);
    return xml_append(settings, child);
}

static XmlNode *place(XmlNode *properties, XmlNode *child) {
    if (child && xml_is(properties, "w:settings"))
        return place_setting(properties, child);
    for (size_t index = 0; index < COUNT(orders); index++)
        if (xml_is(properties, orders[index].name))
            return xml_place(properties, child, orders[index].order);
    return xml_append(properties, child);
}

XmlNode *properties_of(Context *ctx, XmlNode *owner) {
    static const char *const names[] = {"w:rPr", "w:pPr", "w:tcPr", "w:trPr", "w:tblPr"};
    if (!owner)
        return NULL;
    const char *name = names[MAX(text_index(owner->name, "w:r w:p w:tc w:tr w:tbl"), 0)];
    XmlNode *found = xml_child(owner, name), *exceptions = xml_is(owner, "w:tr") ? xml_child(owner, "w:tblPrEx") : NULL;
    return found        ? found
           : exceptions ? xml_insert_after(exceptions, xml_new(ctx, name))
                        : xml_prepend(owner, xml_new(ctx, name));
}

XmlNode *property_ensure(Context *ctx, XmlNode *properties, const char *name) {
    XmlNode *found = xml_child(properties, name);
    return found ? found : place(properties, xml_new(ctx, name));
}

XmlNode *property_put(XmlNode *properties, XmlNode *child) {
    if (child)
        xml_remove_children(properties, child->name);
    return place(properties, child);
}

XmlNode *property_set_value(Context *ctx, XmlNode *properties, const char *name, const char *value) {
    XmlNode *child = property_put(properties, xml_new(ctx, name));
    xml_set(ctx, child, "w:val", value);
    return child;
}

XmlNode *properties_copy(Context *ctx, const XmlNode *properties) {
    XmlNode *copy = xml_copy_empty(ctx, properties);
    EACH_CHILD (child, properties) {
        if (xml_is_any(child, "w:rPr w:numPr"))
            xml_append(copy, properties_copy(ctx, child));
        else if (!text_ends(child->name, "Change") &&
                 !xml_is_any(child, "w:ins w:del w:moveFrom w:moveTo w:sectPr w:cellIns w:cellDel w:cellMerge"))
            xml_append(copy, xml_copy(ctx, child));
    }
    return xml_child(copy, NULL) ? copy : NULL;
}

void properties_prune(XmlNode *properties) {
    if (!xml_child(properties, NULL) && xml_is_any(properties, "w:rPr w:pPr w:trPr w:tcPr"))
        xml_remove(properties);
}

int paragraph_set_style(DocumentEditor *editor, XmlNode *paragraph, const char *name) {
    const char *id;
    TRY(document_style_id(&id, editor->document, name));
    property_set_value(editor->ctx, properties_of(editor->ctx, paragraph), "w:pStyle", id);
    return 0;
}

int run_set_style(DocumentEditor *editor, XmlNode *run, const char *name) {
    const char *id;
    TRY(document_style_id(&id, editor->document, name));
    property_set_value(editor->ctx, properties_of(editor->ctx, run), "w:rStyle", id);
    return 0;
}
