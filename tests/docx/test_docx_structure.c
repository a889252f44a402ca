/* What an edit has to keep around it: sections and their headers, ranges, tables, contents and references. */
#include "opc/xml.h"
#include "support/test.h"

#define RUN(text) "<w:r><w:t xml:space='preserve'>" text "</w:t></w:r>"
#define P(text) "<w:p>" RUN(text) "</w:p>"
#define STYLED(style, content) "<w:p><w:pPr><w:pStyle w:val='" style "'/></w:pPr>" content "</w:p>"
#define H(text) STYLED("H1", RUN(text))
#define MARK(type) "<w:r><w:fldChar w:fldCharType='" type "'/></w:r>"
#define OPEN(code) MARK("begin") "<w:r><w:instrText>" code "</w:instrText></w:r>" MARK("separate")
#define FIELD(code, result) OPEN(code) RUN(result) MARK("end")
#define START(id, name) "<w:bookmarkStart w:id='" id "' w:name='" name "'/>"
#define END(id) "<w:bookmarkEnd w:id='" id "'/>"
#define SECTION(width) "<w:sectPr><w:pgSz w:w='" width "' w:h='9000'/></w:sectPr>"
#define CLOSING(width, content) "<w:p><w:pPr>" SECTION(width) "</w:pPr>" content "</w:p>"
#define CELL(text) "<w:tc>" P(text) "</w:tc>"
#define TABLE(text) "<w:tbl><w:tblGrid><w:gridCol w:w='900'/></w:tblGrid><w:tr>" CELL(text) "</w:tr></w:tbl>"
#define LEVEL(level, format, text)                                                                              \
    "<w:lvl w:ilvl='" level "'><w:start w:val='1'/><w:numFmt w:val='" format "'/><w:lvlText w:val='" text "'/>" \
    "</w:lvl>"
#define ITEM(level, content) \
    "<w:p><w:pPr><w:numPr><w:ilvl w:val='" level "'/><w:numId w:val='1'/></w:numPr></w:pPr>" content "</w:p>"

static void make(const char *body) {
    make_document("a.docx", body);
    add_part("a.docx", "word/document.xml", "rId80", "styles", "word/styles.xml",
             "<w:styles><w:style w:type='paragraph' w:styleId='H1'><w:name w:val='heading 1'/><w:link w:val='H1C'/>"
             "</w:style><w:style w:type='character' w:styleId='H1C'><w:name w:val='H1 Char'/><w:link w:val='H1'/>"
             "</w:style><w:style w:type='paragraph' w:styleId='H2'><w:name w:val='heading 2'/><w:pPr><w:numPr>"
             "<w:numId w:val='1'/></w:numPr></w:pPr></w:style><w:style w:type='paragraph' w:styleId='Annex'>"
             "<w:name w:val='Annex'/><w:pPr><w:outlineLvl w:val='0'/></w:pPr></w:style>"
             "<w:style w:type='paragraph' w:styleId='T1'><w:name w:val='toc 1'/></w:style></w:styles>");
    add_part("a.docx", "word/document.xml", "rId81", "numbering", "word/numbering.xml",
             "<w:numbering><w:abstractNum w:abstractNumId='1'>" LEVEL("0", "decimal", "%1.")
                 LEVEL("1", "lowerLetter", "(%2)") "</w:abstractNum><w:num w:numId='1'><w:abstractNumId w:val='1'/>"
                                                   "</w:num></w:numbering>");
}

static const char *body(void) {
    return read_part("a.docx", "word/document.xml");
}

static void track(const char *ops) {
    call("office_edit", "{'path':'a.docx','track_changes':true,'ops':[%s]}", ops);
}

/* The texts, page widths and range markers, in their order. */
static const char *shape(void) {
    XmlNode *root;
    const char *out = "";
    assert_int_equal(xml_parse(&root, fixture.ctx, slice_of(body()), "the body"), 0);
    EACH_CHILD (block, xml_child(root, "w:body")) {
        for (XmlNode *node = block; node; node = xml_find_next(node, block, NULL)) {
            if (xml_is(node, "w:t"))
                out = text_format(fixture.ctx, "%s%s ", out, xml_text(node));
            else if (xml_is_any(node, "w:bookmarkStart w:bookmarkEnd"))
                out = text_format(fixture.ctx, "%s%s ", out, xml_is(node, "w:bookmarkEnd") ? "]" : "[");
        }
        if (xml_find(block, "w:pgSz"))
            out = text_format(fixture.ctx, "%s|%s ", out, xml_get(xml_find(block, "w:pgSz"), "w:w"));
    }
    return out;
}

TEST(what_follows_the_last_words_of_a_section_stays_in_it) {
    static const char *const bodies[] = {H("One") CLOSING("7000", RUN("Aa")) H("Two") SECTION("8000"),
                                         H("One") P("Aa") CLOSING("7000", "") H("Two") SECTION("8000")};
    static const char *const ops[] = {"{'op':'insert','after_section':'One','markdown':'## New'}",
                                      "{'op':'add_table','after':'Aa','rows':[['New']]}"};
    for (size_t index = 0; index < 12; index++) {
        make(bodies[index % 2]);
        if (index < 4) {
            edit("a.docx", "%s", ops[index / 2]);
        } else {
            track(ops[index / 2 % 2]);
            edit("a.docx", "{'op':'%s_changes'}", index < 8 ? "accept" : "reject");
        }
        assert_string_equal(shape(), index < 8 ? "One Aa New |7000 Two |8000 " : "One Aa |7000 Two |8000 ");
        if (index >= 8)
            assert_null(at(content_of("a.docx"), "blocks/1/level"));
    }
}

TEST(moved_text_and_its_neighbours_keep_their_pages) {
    static const char *const cases[][2] = {
        {"'block':'Two','section':true,'before':'One'", "Two Bb One |6000 Three |7000 Four |8000 "},
        {"'block':'Three','at':'end'", "One Two Bb |6000 Four |8000 Three |7000 "},
        {"'block':'Four','at':'start'", "Four |8000 One Two Bb |6000 Three |7000 "},
        {"'block':'Three','before':'Two'", "One |6000 Three |7000 Two Bb |6000 Four |8000 "}};
    for (size_t index = 0; index < COUNT(cases); index++) {
        make(H("One") H("Two") P("Bb") CLOSING("6000", "") H("Three") CLOSING("7000", "") H("Four") SECTION("8000"));
        edit("a.docx", "{'op':'move',%s%s}", cases[index][0], index ? ",'section':true" : "");
        assert_string_equal(shape(), cases[index][1]);
    }
    make(P("One") CLOSING("6000", RUN("Two")) P("Three") SECTION("8000"));
    track("{'op':'move','block':'Two','at':'start'}");
    edit("a.docx", "{'op':'accept_changes'}");
    assert_string_equal(shape(), "Two One |6000 Three |8000 ");
}

TEST(a_header_outlives_the_section_that_it_was_inherited_from) {
    for (int is_tracked = 0; is_tracked < 2; is_tracked++) {
        make(P("One") CLOSING("6000", "") P("Two") SECTION("8000"));
        edit("a.docx", "{'op':'set_header','markdown':'Acme'}");
        const char *op = quoted("{'op':'delete','block':'%s'}", text_at(content_of("a.docx"), "blocks/1/id"));
        if (is_tracked)
            track(op);
        edit("a.docx", "%s", is_tracked ? "{'op':'accept_changes'}" : op);
        assert_string_equal(shape(), "One Two |8000 ");
        assert_has(markdown_of("a.docx"), "Acme");
    }
}

TEST(a_range_moves_whole_or_stays) {
    make(P("Aa") START("1", "near") P("Bb") "<w:p>" END("1") START("2", "far") RUN("Cc") "</w:p><w:p>" RUN("Dd")
             END("2") "</w:p>" P("Ee"));
    edit("a.docx", "{'op':'move','block':'Bb','at':'end'},{'op':'move','block':'Dd','at':'start'}");
    assert_string_equal(shape(), "Dd Aa [ Cc ] Ee [ Bb ] ");
    make("<w:p>" START("1", "own") RUN("Aa") END("1") "</w:p>" P("Bb"));
    track("{'op':'replace','block':'Aa','markdown':'Xx\\n\\nYy'}");
    edit("a.docx", "{'op':'reject_changes'}");
    assert_has(body(), "<w:bookmarkEnd w:id=\"1\"/></w:p>");
}

TEST(two_tables_stay_two) {
    static const char *const ops[] = {"{'op':'delete','block':'Between'}",
                                      "{'op':'move','block':'Between','at':'end'}"};
    for (size_t index = 0; index < COUNT(ops); index++) {
        make(TABLE("Aa") H("Between") TABLE("Bb") P("Cc"));
        edit("a.docx", "%s", ops[index]);
        assert_has(body(), "</w:tbl><w:p/><w:tbl>");
    }
}

TEST(a_format_reaches_what_would_override_it) {
    make("<w:tbl><w:tr><w:trPr><w:jc w:val='right'/></w:trPr><w:tc><w:tcPr><w:tcBorders><w:top w:val='single'/>"
         "</w:tcBorders></w:tcPr>" P("Aa") "</w:tc><w:tc><w:p/></w:tc></w:tr></w:tbl>" ITEM("1", RUN("Bb")));
    edit("a.docx", "{'op':'format_table','table':'Aa','borders':'none','position':'center','range':'B1','bold':true},"
                   "{'op':'set_cells','table':'Aa','cells':{'B1':'New'}},"
                   "{'op':'format_paragraph','block':'Bb','font_size':20,'style':'heading 2'}");
    assert_lacks(body(), "tcBorders");
    assert_lacks(body(), "<w:jc w:val=\"right\"");
    assert_has(markdown_of("a.docx"), "**New**");
    assert_has(body(), "<w:pStyle w:val=\"H2\"/><w:rPr><w:sz w:val=\"40\"/>");
}

TEST(contents_list_what_word_lists) {
    make("<w:p>" RUN("Contents") OPEN(
        "TOC \\t &quot;Überschrift 2;2&quot; \\o &quot;1-1&quot; \\c") "</w:p>"
                                                                       "<w:p><w:pPr><w:pStyle "
                                                                       "w:val='T1'/><w:tabs><w:tab w:val='right' "
                                                                       "w:pos='4321'/></w:tabs></w:pPr>" RUN(
                                                                           "Old") "<w:r><w:tab/></w:r>" RUN("1")
                                                                           MARK("end") "</w:p>" STYLED(
                                                                               "H1",
                                                                               RUN("Area in m") "<w:r><w:rPr><w:"
                                                                                                "vertAlign "
                                                                                                "w:val='superscript'/"
                                                                                                "></w:rPr><w:t>2</"
                                                                                                "w:t></w:r>"
                                                                                                "<w:r><w:rPr><w:vanish/"
                                                                                                "></w:rPr><w:t>secret</"
                                                                                                "w:t></w:r>")
                                                                               STYLED("H2", RUN("Rooms")) STYLED(
                                                                                   "Annex",
                                                                                   RUN("Plans")) "<w:p><w:r><w:rPr><w:"
                                                                                                 "rStyle "
                                                                                                 "w:val='H1C'/></"
                                                                                                 "w:rPr><w:t>Lead</"
                                                                                                 "w:t></w:r>" RUN(
                                                                                                     " and"
                                                                                                     " the"
                                                                                                     " res"
                                                                                                     "t") "</w:p>");
    edit("a.docx", "{'op':'update_fields'}");
    Json *content = content_of("a.docx");
    assert_string_equal(text_at(content, "blocks/0/text"), "Contents");
    assert_has(markdown_of("a.docx"), "] Area in m<sup>2</sup>\n");
    assert_string_equal(text_at(content, "blocks/2/text"), "1.\tRooms\t");
    assert_string_equal(text_at(content, "blocks/3/text"), "Plans\t");
    assert_string_equal(text_at(content, "blocks/4/text"), "Lead\t");
    assert_has(body(), "w:pos=\"4321\"");
}

TEST(references_of_every_kind_follow) {
    make(P("Top") ITEM("0", RUN("Terms")) ITEM("1", START("1", "pay") RUN("pay up") END("1"))
             ITEM("1", RUN("See ") FIELD("REF pay \\r", "(a)") RUN(", ") FIELD("REF pay \\w \\p", "1(a) above")
                           RUN(", ") FIELD("REF pay \\* Upper", "PAY UP"))
                 STYLED("H2", RUN("Chapter")) "<w:p>" RUN("Figure ") FIELD("STYLEREF 2 \\s", "2") RUN("-x") "</w:p>");
    edit("a.docx",
         "{'op':'move','block':'pay up','after':'See (a)'},{'op':'set_text','block':'pay up','text':'pay now'},"
         "{'op':'insert','before':'Terms','markdown':'Scope','like':'Terms'}");
    assert_has(markdown_of("a.docx"), "See (b), 2(b) below, PAY NOW");
    assert_has(markdown_of("a.docx"), "Figure 3-x");

    call("office_generate", "{'path':'b.docx','markdown':'Aa\\n\\nBb[^1]\\n\\nCc\\n\\n[^1]: Old.'}");
    edit("b.docx", "{'op':'add_bookmark','name':'note','block':'Bb'},{'op':'edit_xml','part':'word/document.xml',"
                   "'xpath':'//w:p[3]','action':'append','xml':'<w:fldSimple w:instr=`NOTEREF note`><w:r><w:t>1</w:t>"
                   "</w:r></w:fldSimple>'}");
    edit("b.docx", "{'op':'add_footnote','block':'Aa','markdown':'New.'}");
    assert_has(markdown_of("b.docx"), "Cc2");
}

TEST(a_new_caption_is_numbered_as_the_others_are) {
    make(STYLED("H2", RUN("Chapter")) P("Aa") "<w:p>" RUN("Table ") FIELD("STYLEREF 2 \\s", "1") RUN("-")
             FIELD("SEQ Table \\* ARABIC \\s 2", "1") RUN(". Old") "</w:p>");
    edit("a.docx", "{'op':'add_table','after':'Aa','rows':[['x']],'caption':'New'}");
    assert_has(markdown_of("a.docx"), "Table 1-1. New");
    assert_has(markdown_of("a.docx"), "Table 1-2. Old");
    fails("refused", "office_edit",
          "{'path':'a.docx','ops':[{'op':'add_reference','find':'Old','to':'Aa','show':'number'}]}");
}

TEST(pages_that_are_set_apart_keep_their_footer) {
    for (int is_even = 0; is_even < 2; is_even++) {
        make(P("Aa") SECTION("8000"));
        edit("a.docx", "{'op':'set_footer','markdown':'Foot'}");
        edit("a.docx", "{'op':'set_header','markdown':'Head','type':'%s'}", is_even ? "even" : "first");
        assert_has(body(), is_even ? "<w:footerReference w:type=\"even\"" : "<w:footerReference w:type=\"first\"");
        assert_has(read_part("a.docx", "word/footer2.xml"), "Foot");
    }
}

TEST(the_lines_of_a_cell_keep_their_own_paragraphs) {
    static const char *const cases[][2] = {{"Name\\nsmall print\\nmore", "|**Name**<br>*small print*<br>*more*|"},
                                           {"Name", "|**Name**|"},
                                           {"small print", "|*small print*|"},
                                           {"Top\\nName\\nsmall print", "|**Top**<br>**Name**<br>*small print*|"}};
    for (size_t index = 0; index < 3 * COUNT(cases); index++) {
        make("<w:tbl><w:tr>" CELL("Head") "</w:tr><w:tr><w:tc><w:p><w:r><w:rPr><w:b/></w:rPr><w:t>Name</w:t></w:r>"
                                          "</w:p><w:p><w:r><w:rPr><w:i/></w:rPr><w:t>small "
                                          "print</w:t></w:r></w:p></w:tc></w:tr></w:tbl><w:p/>");
        const char *op = quoted("{'op':'set_cells','table':'Head','cells':{'A2':'%s'}}", cases[index / 3][0]);
        if (index % 3)
            track(op);
        edit("a.docx", "%s", (const char *[]){op, "{'op':'accept_changes'}", "{'op':'reject_changes'}"}[index % 3]);
        assert_has(markdown_of("a.docx"), index % 3 == 2 ? "|**Name**<br>*small print*|" : cases[index / 3][1]);
    }
}

TEST(a_fill_of_conditions_alone_is_linked) {
    make(P("Aa") P("{{#extra}}") P("Bb") P("{{/extra}}"));
    write_file("v.csv", slice_of("name,value\nextra,yes\n"));
    edit("a.docx", "{'op':'fill','from':{'path':'v.csv'}}");
    edit("a.docx", "{'op':'refresh_data'}");
    write_file("v.csv", slice_of("name,value\nextra,no\n"));
    fails("refused", "office_edit", "{'path':'a.docx','ops':[{'op':'refresh_data'}]}");
}

TEST(a_picture_is_narrowed_to_the_page_of_a_template) {
    write_png("p.png", 200, 100);
    call("office_generate", "{'path':'a.docx','markdown':'![x](p.png){width=6in}'}");
    call("office_generate", "{'path':'t.docx','markdown':'x','design':{'paper':'Letter','margins':'2.25in'}}");
    edit("a.docx", "{'op':'apply_template','path':'t.docx'}");
    assert_has(body(), "<wp:extent cx=\"3657600\" cy=\"1828800\"");
}

TEST(a_deleted_row_changes_with_the_columns) {
    static const char *const cases[][2] = {{"{'op':'insert_columns','table':'a1','at':2}", "|a2||b2|"},
                                           {"{'op':'delete_columns','table':'b1','at':1}", "|b1|\n|-|\n|b2|"}};
    for (size_t index = 0; index < COUNT(cases); index++) {
        make("<w:tbl><w:tr>" CELL("a1") CELL("b1") "</w:tr><w:tr>" CELL("a2") CELL("b2") "</w:tr></w:tbl><w:p/>");
        track("{'op':'delete_rows','table':'a1','at':2}");
        edit("a.docx", "%s,{'op':'reject_changes'}", cases[index][0]);
        assert_has(markdown_of("a.docx"), cases[index][1]);
    }
}

TEST(what_was_read_can_come_back_to_replace) {
    make(P("1. Typed at www.example.com") ITEM("0", RUN("Top")) ITEM("1", RUN("Deep one here")) "<w:p>" RUN(
        "The") "<w:r><w:rPr><w:b/></w:rPr><w:t>“Fee”</w:t></w:r>" RUN("is due") "</w:p>");
    patch_part("a.docx", "word/numbering.xml", "(%2)", "%2)");
    edit("a.docx", "{'op':'replace','block':'Typed','markdown':'1. Typed now at www.example.com'},"
                   "{'op':'replace','block':'Deep','through':'is due',"
                   "'markdown':'    a) Deep two here\\n\\nThe**“Fee”**is due'}");
    Json *content = content_of("a.docx");
    assert_string_equal(text_at(content, "blocks/0/text"), "1. Typed now at www.example.com");
    assert_lacks(body(), "hyperlink");
    assert_string_equal(text_at(content, "blocks/2/text"), "Deep two here");
    assert_string_equal(text_at(content, "blocks/2/label"), "a)");
    assert_string_equal(text_at(content, "blocks/3/text"), "The“Fee”is due");
}

TEST(words_over_a_prompt_are_a_value) {
    call("office_generate", "{'path':'a.docx','markdown':'|Name|\\n|-|\\n|X|'}");
    edit("a.docx", "{'op':'add_control','find':'X','label':'Who'}");
    edit("a.docx", "{'op':'set_cells','table':'Name','cells':{'A2':'Ann'}}");
    assert_has(body(), "<w:sdt>");
    assert_lacks(body(), "showingPlcHdr");
    assert_lacks(body(), "Placeholder");
}

TEST(an_id_follows_a_tracked_move) {
    make(P("Aa") P("Bb") P("Cc"));
    const char *id = text_at(content_of("a.docx"), "blocks/0/id");
    track(quoted("{'op':'move','block':'%s','after':'Bb'},{'op':'set_text','block':'%s','text':'Zz'},"
                 "{'op':'insert','after':'%s','markdown':'New'}",
                 id, id, id));
    call("office_edit", "{'path':'a.docx','out':'b.docx','ops':[{'op':'reject_changes'}]}");
    assert_int_equal(json_count(at(content_of("b.docx"), "blocks")), 3);
    edit("a.docx", "{'op':'accept_changes'}");
    assert_string_equal(shape(), "Bb Zz New Cc ");
}

TEST(a_deletion_leaves_no_half_of_a_bookmark) {
    make("<w:p>" START("1", "whole") RUN("Aa") "</w:p>" END("1") P("Bb") P("Cc"));
    edit("a.docx", "{'op':'delete','block':'Aa','through':'Bb'}");
    assert_string_equal(shape(), "Cc ");
}

TEST(a_comment_returns_from_a_move_whose_words_were_changed) {
    make(P("Pay within ten days") P("Bb"));
    edit("a.docx", "{'op':'add_comment','find':'ten','text':'Hm'}");
    track("{'op':'move','block':'Pay','at':'end'},{'op':'replace_text','find':'Pay','with':'Settle up'}");
    edit("a.docx", "{'op':'reject_changes'}");
    assert_json(content_of("a.docx"), "comments/0/on", "'ten'");
}

TEST(headings_keep_their_typed_numbers_in_order) {
    static const char *const pairs[][2] = {
        {"IV", "V"}, {"3", "4"}, {"Chapter 1:", "Chapter 2:"}, {"1st step", "2nd step"}, {"Windows 10", "Windows 11"}};
    static const char swap[] = "{'op':'move','block':'Later','before':'Sooner'}";
    for (size_t index = 0; index < COUNT(pairs); index++) {
        make(text_format(fixture.ctx, H("%s Sooner") H("%s Later"), pairs[index][0], pairs[index][1]));
        if (index + 1 < COUNT(pairs))
            fails("refused", "office_edit", "{'path':'a.docx','ops':[%s]}", swap);
        else
            edit("a.docx", swap);
    }
    make(H("I Sooner") H("II Later"));
    edit("a.docx",
         "%s,{'op':'set_text','block':'Later','text':'I Later'},{'op':'set_text','block':'Sooner','text':'II Sooner'}",
         swap);
    assert_string_equal(shape(), "I Later II Sooner ");
}

TEST(a_break_among_moved_blocks_leaves_other_pages_alone) {
    make(H("One") H("Two") CLOSING("6000", "") H("Three") CLOSING("7000", "") P("Cc") SECTION("8000"));
    patch_part("a.docx", "word/document.xml", "</w:sectPr>", "<w:pgNumType w:start='5'/></w:sectPr>");
    edit("a.docx", "{'op':'move','block':'Three','section':true,'before':'Two'}");
    assert_string_equal(shape(), "One |6000 Three |7000 Cc |8000 Two |6000 ");
    assert_lacks(strstr(body(), "Three"), "w:start");
    assert_has(body(), "w:start='5'");

    const char *move = "{'op':'move','block':'Three','section':true,'before':'Two'}";
    make(H("One") H("Two") H("Three") CLOSING("6000", "") P("Wide") CLOSING("7000", "") P("Cc") H("Four")
             SECTION("6000"));
    edit("a.docx", "%s", move);
    assert_string_equal(shape(), "One Three |6000 Wide |7000 Cc Two Four |6000 ");
    make(H("One") H("Two") H("Three") CLOSING("6000", "") P("Cc") H("Four") SECTION("8000"));
    assert_has(text_at(fails("refused", "office_edit", "{'path':'a.docx','ops':[%s]}", move), "error/message"),
               "old place");
    make(H("One") H("Two") CLOSING("6000", "") H("Three") CLOSING("7000", "") P("Cc") H("Four") SECTION("8000"));
    assert_has(text_at(fails("refused", "office_edit", "{'path':'a.docx','ops':[%s]}", move), "error/message"),
               "new place");
    edit("a.docx", "{'op':'insert_break','type':'section','before':'Four'},%s", move);
    assert_string_equal(shape(), "One |6000 Three |7000 Cc |8000 Two |6000 Four |8000 ");
}

TEST(words_under_a_merge_are_hidden) {
    make("<w:tbl><w:tblGrid><w:gridCol w:w='900'/></w:tblGrid>"
         "<w:tr><w:tc><w:tcPr><w:vMerge w:val='restart'/></w:tcPr>" P(
             "Old") "</w:tc></w:tr>"
                    "<w:tr><w:tc><w:tcPr><w:vMerge/></w:tcPr>" P("Old") "</w:tc></w:tr><w:tr>" CELL(
                        "Foot") "</w:tr></w:tbl>" P("End"));
    edit("a.docx", "{'op':'set_cells','table':'Foot','cells':{'A1':'New'}}");
    assert_has(markdown_of("a.docx"), "|New|\n|-|\n|^|\n");
    call("office_edit", "{'path':'a.docx','out':'b.docx','ops':[{'op':'scrub'}]}");
    assert_lacks(read_part("b.docx", "word/document.xml"), "Old");
    edit("a.docx", "{'op':'delete_rows','table':'Foot','at':1}");
    assert_string_equal(shape(), "New Foot End ");
}

TEST(an_equation_is_hidden_with_its_paragraph) {
    call("office_generate",
         "{'path':'a.docx','markdown':'Ask $x=1$.\\n\\nKey $y=777$\\n\\n$$z=888$$\\n\\nDone\\n\\nEnd'}");
    const char *hide = "{'op':'format_paragraph','block':'Key','through':'Done','hidden':true}";
    track(hide);
    edit("a.docx", "{'op':'reject_changes'}");
    assert_lacks(body(), "w:vanish");
    edit("a.docx", "%s", hide);
    assert_lacks(markdown_of("a.docx"), "y=777");
    edit("a.docx", "{'op':'scrub'}");
    assert_lacks(body(), ">777<");
    assert_lacks(body(), "<m:oMathPara");
    assert_has(markdown_of("a.docx"), "Ask $x=1$.");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(an_equation_is_hidden_with_its_paragraph),
        CASE(words_under_a_merge_are_hidden),
        CASE(a_break_among_moved_blocks_leaves_other_pages_alone),
        CASE(headings_keep_their_typed_numbers_in_order),
        CASE(what_follows_the_last_words_of_a_section_stays_in_it),
        CASE(moved_text_and_its_neighbours_keep_their_pages),
        CASE(a_header_outlives_the_section_that_it_was_inherited_from),
        CASE(a_range_moves_whole_or_stays),
        CASE(two_tables_stay_two),
        CASE(a_comment_returns_from_a_move_whose_words_were_changed),
        CASE(an_id_follows_a_tracked_move),
        CASE(a_deletion_leaves_no_half_of_a_bookmark),
        CASE(what_was_read_can_come_back_to_replace),
        CASE(words_over_a_prompt_are_a_value),
        CASE(a_deleted_row_changes_with_the_columns),
        CASE(a_format_reaches_what_would_override_it),
        CASE(contents_list_what_word_lists),
        CASE(references_of_every_kind_follow),
        CASE(a_new_caption_is_numbered_as_the_others_are),
        CASE(pages_that_are_set_apart_keep_their_footer),
        CASE(the_lines_of_a_cell_keep_their_own_paragraphs),
        CASE(a_fill_of_conditions_alone_is_linked),
        CASE(a_picture_is_narrowed_to_the_page_of_a_template),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
