/* Rewriting changes what differs, and loses nothing else. */
#include "text/text_support.h"

#define CLAUSE "**Ending.** Either side may give [notice](https://example.com/n) in time.[^1]"

static void make_clause(void) {
    call("office_generate",
         "{'path':'a.docx','overwrite':true,'markdown':'" CLAUSE "\\n\\nLast.\\n\\n[^1]: In writing.'}");
    call("office_edit",
         "{'path':'a.docx','author':'Ines','ops':[{'op':'add_comment','find':'Either side','text':'Who?'}]}");
}

TEST(markdown_moves_links_and_notes_and_changes_marks) {
    for (int is_tracked = 0; is_tracked < 2; is_tracked++) {
        make_clause();
        call("office_edit",
             "{'path':'a.docx','track_changes':%s,'ops':[{'op':'set_text','block':'Either','markdown':"
             "'Ending.[^1] Either side may *in time* give m<sup>2</sup> [word](https://example.com/n).'}]}",
             is_tracked ? "true" : "false");
        if (is_tracked) {
            call("office_edit", "{'path':'a.docx','out':'b.docx','ops':[{'op':'reject_changes'}]}");
            assert_has(markdown_of("b.docx"),
                       "] **Ending.** Either side{>>c2<<} may give [notice](https://example.com/n) in time.[^");
            assert_int_equal(json_count(at(content_of("b.docx"), "footnotes")), 1);
            edit("a.docx", "{'op':'accept_changes'}");
        }
        const char *text = markdown_of("a.docx");
        assert_has(
            text,
            "] Ending.[^1] Either side{>>c2<<} may *in time* give m<sup>2</sup> [word](https://example.com/n).\n");
        assert_has(text, "[^1]: In writing.\n\nComment c2 by Ines on \"Either side\": Who?");
    }
}

TEST(what_markdown_leaves_out_stays_with_its_words) {
    make_clause();
    edit("a.docx",
         "{'op':'set_text','block':'Either','markdown':'**Ending.** Either side may give notice in good time.'}");
    assert_has(markdown_of("a.docx"), "side{>>c2<<} may give [notice](https://example.com/n) in good time.[^1]\n");
    edit("a.docx", "{'op':'set_text','block':'Either','markdown':'Either side may give [notice](https://example.org) "
                   "in good time.'}");
    assert_has(markdown_of("a.docx"), "give [notice](https://example.org) in");
    assert_lacks(read_part("a.docx", "word/_rels/document.xml.rels"), "example.com");
    edit("a.docx", "{'op':'set_text','block':'Either','markdown':'Either side may give [notice]() in good time.'}");
    assert_has(markdown_of("a.docx"), "give notice in");
}

TEST(what_cannot_be_placed_is_refused_by_name) {
    make_clause();
    assert_has(refusal("refused", "a.docx",
                       "{'op':'set_text','block':'Either','text':'Kündigung. Jede Partei darf kündigen.'}"),
               "the link \"notice\"");
    assert_has(refusal("invalid_argument", "a.docx", "{'op':'set_text','block':'Either','markdown':'Words.[^7]'}"),
               "[^7]");
    call("office_generate", "{'path':'b.docx','markdown':'The hirer[^1] pays for all of it\\n\\n[^1]: Or heir.'}");
    assert_has(refusal("refused", "b.docx", "{'op':'set_text','block':'The hirer','text':'Alles zahlt Mieter'}"),
               "the note [^1]");
    edit("b.docx", "{'op':'set_text','block':'The hirer','text':'Alles zahlt Mieter[^1]'}");
    assert_has(markdown_of("b.docx"), "] Alles zahlt Mieter[^1]\n");
}

TEST(plain_text_does_not_spread_the_first_words_look) {
    make_document("a.docx", P(R("<w:b/>", "Ending.") T(" Either side may end this by notice.")));
    edit("a.docx", "{'op':'set_text','block':'Either','text':'Kündigung. Jede Partei kann dies beenden.'}");
    assert_has(markdown_of("a.docx"), "] **Kündigung.** Jede Partei kann dies beenden.\n");
}

TEST(replace_keeps_notes_and_comments_through_a_split) {
    make_clause();
    edit("a.docx",
         "{'op':'replace','block':'Either','markdown':'Either side may give notice.\\n\\nIt must be **timely**.[^1]'}");
    const char *text = markdown_of("a.docx");
    assert_has(text, "] Either side{>>c2<<} may give [notice](https://example.com/n).\n");
    assert_has(text, "] It must be **timely**.[^1]\n");
    assert_has(text, "[^1]: In writing.");
    edit("a.docx", "{'op':'replace','block':'Either','markdown':'## Notice'}");
    assert_has(markdown_of("a.docx"), "Comment c2 by Ines on \"Notice\": Who?");
}

TEST(a_bare_section_break_takes_no_number_and_outlives_replace) {
    call("office_generate", "{'path':'a.docx','design':{'numbered_headings':true},'markdown':'# Terms'}");
    patch_part("a.docx", BODY, "<w:body>", "<w:body>" P("<w:pPr><w:pStyle w:val='Heading1'/><w:sectPr/></w:pPr>"));
    const char *before = markdown_of("a.docx"), *id = text_at(content_of("a.docx"), "blocks/0/id");
    assert_has(before, "] # 1 Terms");
    edit("a.docx", "{'op':'replace','block':'%s','markdown':'(section break)'}", id);
    assert_string_equal(markdown_of("a.docx"), before);
    edit("a.docx", "{'op':'replace','block':'%s','markdown':'Cover'}", id);
    assert_has(markdown_of("a.docx"), "] Cover\n");
    assert_has(markdown_of("a.docx"), "] (section break)\n");
}

TEST(untracked_words_stay_out_of_an_insertion) {
    static const char *const ops[] = {"{'op':'replace_text','find':'all losses','with':'all direct losses'}",
                                      "{'op':'set_text','block':'It bears','markdown':'It bears all direct losses.'}"};
    for (size_t index = 0; index < COUNT(ops); index++) {
        make_document("a.docx", P("<w:ins w:id='1' w:author='Ines'>" T("It bears all losses.") "</w:ins>"));
        edit("a.docx", "%s", ops[index]);
        assert_has(markdown_of("a.docx"), "{++It bears all ++}{>>Ines<<}direct {++losses.++}{>>Ines<<}");
    }
}

#define BOUND(id)                                                                      \
    "<w:sdt><w:sdtPr><w:id w:val='" id                                                 \
    "'/><w:dataBinding w:xpath='/c:coreProperties[1]/d:title[1]'/><w:text/></w:sdtPr>" \
    "<w:sdtContent>" T("Alder plan") "</w:sdtContent></w:sdt>"

TEST(linked_controls_change_together) {
    make_document("a.docx", P(T("One ") BOUND("1")) P(T("Two ") BOUND("2")));
    edit("a.docx", "{'op':'set_properties','title':'Alder plan'}");
    edit("a.docx", "{'op':'replace_text','find':'Alder','with':'Birch','occurrence':1}");
    assert_has(markdown_of("a.docx"), "] Two Birch plan\n");
    edit("a.docx", "{'op':'set_properties','title':'Cedar plan'}");
    assert_has(markdown_of("a.docx"), "] One Cedar plan\n");
    assert_has(refusal("refused", "a.docx",
                       "{'op':'set_text','block':'One','text':'One Elm plan'},"
                       "{'op':'set_text','block':'Two','text':'Two Fir plan'}"),
               "linked controls");
}

#define EFFECT(range)                                                                                      \
    "<p:par><p:cTn><p:childTnLst><p:set><p:cBhvr><p:cTn/><p:tgtEl><p:spTgt spid='2'><p:txEl><p:pRg " range \
    "/></p:txEl>"                                                                                          \
    "</p:spTgt></p:tgtEl></p:cBhvr></p:set></p:childTnLst></p:cTn></p:par>"

TEST(a_slides_paragraph_keeps_its_looks_bullet_and_animation) {
    make_deck("a.pptx",
              BOX("<a:p>" A("", "Gone") "</a:p><a:p><a:pPr lvl='1'><a:buAutoNum type='alphaLcParenR'/></a:pPr>" A(
                  "b='1'", "Stores: ") A("", "up 12% to 40")
                      A("baseline='30000'", "1") "</a:p><a:p/><a:p>" A("", "The end") "</a:p>"));
    patch_part("a.pptx", SLIDE, "</p:cSld>",
               "</p:cSld><p:timing><p:tnLst><p:par><p:cTn><p:childTnLst>" EFFECT("st='0' end='0'")
                   EFFECT("st='1' end='1'") "</p:childTnLst></p:cTn></p:par></p:tnLst></p:timing>");
    edit("a.pptx", "{'op':'set_text','slide':1,'shape':2,'markdown':'  a) **Stores:** up *14%%* to 40<sup>1</sup>\\n  "
                   "b) More\\nThe end'}");
    assert_has(markdown_of("a.pptx"), "\n  a) **Stores:** up *14%* to 40<sup>1</sup>\n  b) More\nThe end\n");
    assert_json(content_of("a.pptx"), "slides/0/shapes/0/levels", "[1,0,1,0]");
    assert_has(read_part("a.pptx", SLIDE), "<p:pRg st='0' end='0'/>");
    assert_lacks(read_part("a.pptx", SLIDE), "st='1'");
    edit("a.pptx", "{'op':'set_text','slide':1,'shape':2,'text':['First','Stores: up 15%% to 401']}");
    assert_has(markdown_of("a.pptx"), "\n  a) **Stores:** up *15%* to 40<sup>1</sup>\n");
    assert_has(read_part("a.pptx", SLIDE), "<p:pRg st='1' end='1'/>");
}

TEST(animations_follow_the_paragraphs_that_fill_repeats) {
    make_deck("a.pptx",
              BOX("<a:p>" A("", "{{none}}") "</a:p><a:p>" A("", "{{three}}") "</a:p><a:p>" A("", "End") "</a:p>"));
    patch_part("a.pptx", SLIDE, "</p:cSld>",
               "</p:cSld><p:timing><p:tnLst><p:par><p:cTn><p:childTnLst>" EFFECT("st='0' end='0'")
                   EFFECT("st='1' end='1'")
                       EFFECT("st='2' end='2'") "</p:childTnLst></p:cTn></p:par></p:tnLst></p:timing>");
    edit("a.pptx", "{'op':'fill','values':{'none':[],'three':['a','b','c']}}");
    assert_has(markdown_of("a.pptx"), "\na\nb\nc\nEnd\n");
    assert_has(read_part("a.pptx", SLIDE), "<p:pRg st='0' end='2'/>");
    assert_has(read_part("a.pptx", SLIDE), "<p:pRg st='3' end='3'/>");
    assert_lacks(read_part("a.pptx", SLIDE), "end='0'");
}

TEST(an_animation_that_counts_characters_stays_with_its_paragraph) {
    static const char *const cases[][2] = {
        {"{'op':'replace_text','find':'One','with':'The first'}", "<p:pRg st='1' end='1'/>"},
        {"{'op':'set_text','slide':1,'shape':2,'text':['New','One {{x}}','Two']}", "<p:pRg st='2' end='2'/>"},
        {"{'op':'fill','values':{'x':['a','b','c']}}", "<p:pRg st='3' end='3'/>"},
        {"{'op':'set_text','slide':1,'shape':2,'text':['One {{x}}','Two']}", "<p:charRg st='10' end='14'/>"}};
    for (size_t index = 0; index < COUNT(cases); index++) {
        make_deck("a.pptx", BOX("<a:p>" A("", "One {{x}}") "</a:p><a:p>" A("", "Two") "</a:p>"));
        patch_part("a.pptx", SLIDE, "</p:cSld>",
                   "</p:cSld><p:timing><p:tnLst><p:par><p:cTn><p:childTnLst>" EFFECT(
                       "st='10' end='14'") "</p:childTnLst></p:cTn></p:par></p:tnLst></p:timing>");
        patch_part("a.pptx", SLIDE, "p:pRg", "p:charRg");
        edit("a.pptx", "%s", cases[index][0]);
        assert_has(read_part("a.pptx", SLIDE), cases[index][1]);
    }
}

TEST(a_replacement_keeps_what_is_raised_and_takes_no_power_for_a_number) {
    make_document("a.docx", P(T("5 m") R(RAISED, "2") T(" of land, 10") R(RAISED, "6") T(" cells at ")
                                  R("<w:strike/>", "12") T("9")));
    edit("a.docx", "{'op':'replace_text','find':'5 m2 of land','with':'7 m2 of soil'},"
                   "{'op':'replace_text','find':'106 cells','with':'106 seeds'},"
                   "{'op':'replace_text','find':'m2','with':'km2'}");
    assert_has(markdown_of("a.docx"), "] 7 km<sup>2</sup> of soil, 10<sup>6</sup> seeds at ~~12~~9\n");
    assert_has(refusal("refused", "a.docx", "{'op':'replace_text','find':'106','with':'107'}"), "raised");
    assert_has(refusal("refused", "a.docx", "{'op':'replace_text','find':'129','with':'130'}"), "struck");
    make_deck("a.pptx", BOX("<a:p>" A("", "CO") A("baseline='-25000'", "2") A("", " levels") "</a:p>"));
    edit("a.pptx", "{'op':'replace_text','find':'CO2 levels','with':'CO2 limits'}");
    assert_has(markdown_of("a.pptx"), "CO<sub>2</sub> limits");
}

#define FIELD(instruction, result) "<w:fldSimple w:instr='" instruction "'>" T(result) "</w:fldSimple>"

static void make_with_fields(void) {
    make_document("a.docx", P("<w:bookmarkStart w:id='1' w:name='term'/>" T("Thirty days") "<w:bookmarkEnd w:id='1'/>")
                                P(T("Within ") FIELD("REF term", "Thirty days") T(", page ") FIELD("PAGE", "4")));
}

TEST(a_change_inside_a_field_outlasts_its_update) {
    for (int is_tracked = 0; is_tracked < 2; is_tracked++) {
        make_with_fields();
        assert_has(refusal("refused", "a.docx", "{'op':'replace_text','in':'Within','find':'Thirty','with':'Sixty'}"),
                   "REF field");
        call("office_edit",
             "{'path':'a.docx','track_changes':%s,'ops':[{'op':'unlink_field','in':'Within','find':'Thirty'},"
             "{'op':'replace_text','in':'Within','find':'Thirty','with':'Sixty'}]}",
             is_tracked ? "true" : "false");
        if (is_tracked) {
            call("office_edit", "{'path':'a.docx','out':'b.docx','ops':[{'op':'reject_changes'}]}");
            assert_has(read_part("b.docx", BODY), "REF term");
            edit("a.docx", "{'op':'accept_changes'}");
        }
        edit("a.docx", "{'op':'update_fields'}");
        assert_has(markdown_of("a.docx"), "] Within Sixty days, page 4\n");
    }
    make_with_fields();
    edit("a.docx", "{'op':'replace_text','find':'Thirty','with':'Sixty'}");
    assert_has(read_part("a.docx", BODY), "REF term");
    assert_has(refusal("refused", "a.docx", "{'op':'replace_text','find':'4','with':'5'}"), "PAGE field");
    call("office_edit", "{'path':'a.docx','out':'c.docx','ops':[{'op':'set_properties','title':'Later'}]}");
    patch_part("c.docx", BODY, ">4<", ">5<");
    call("office_diff", "{'before':'a.docx','after':'c.docx','redline':'d.docx'}");
}

TEST(no_break_spaces_after_markers_make_the_same_slides) {
    call("office_generate",
         "{'path':'a.pptx','markdown':'# Plan\\n\\nFor 2027\\n\\n# Goals\\n\\n- Up\u00A05\\n1. Go'}");
    call("office_generate",
         "{'path':'b.pptx','markdown':'#\u00A0Plan\\n\\nFor 2027\\n\\n\u00A0\\n\\n#\u00A0Goals\\n\\n-"
         "\u00A0Up\u00A05\\n1.\u00A0Go'}");
    assert_string_equal(markdown_of("a.pptx"), markdown_of("b.pptx"));
}

TEST(hebrew_runs_from_the_right_and_footnotes_stay_on_their_slide) {
    call("office_generate", "{'path':'a.pptx','markdown':'# Study\\n\\n- שלום לכם.\\n- Sales rose.[^a]\\n\\n# "
                            "Next\\n\\n- More\\n\\n[^a]: Ledger.'}");
    assert_has(read_part("a.pptx", SLIDE), "<a:pPr rtl='1' algn='r'/><a:r><a:rPr lang='he-IL'/><a:t>שלום");
    assert_has(markdown_of("a.pptx"), "- Sales rose.<sup>1</sup>\n<sup>1</sup> Ledger.\n\n## Slide 2");
    edit("a.pptx", "{'op':'set_text','slide':1,'shape':'body','text':'Hello.'}");
    assert_lacks(read_part("a.pptx", SLIDE), "rtl='1'");
}

TEST(a_cell_takes_rich_text_and_keeps_it) {
    call("office_generate",
         "{'path':'a.xlsx','sheets':[{'rows':[['Head'],[{'markdown':'**Net** area in m<sup>2</sup>'}]]}]}");
    assert_has(markdown_of("a.xlsx"), "|2|**Net** area in m<sup>2</sup>|");
    assert_json(content_of("a.xlsx"), "sheets/0/cells/A2", "'Net area in m2'");
    assert_has(read_part("a.xlsx", SHEET), "<rFont ");
    edit("a.xlsx", "{'op':'set_cells','cells':{'A2':'Net floor in m2'}}");
    assert_has(markdown_of("a.xlsx"), "|2|**Net** floor in m<sup>2</sup>|");
    edit("a.xlsx", "{'op':'set_cells','cells':{'A2':'Other_x0041\\r'}}");
    assert_json(content_of("a.xlsx"), "sheets/0/cells/A2", "'Other_x0041\\r'");
    assert_lacks(read_part("a.xlsx", SHEET), "<r>");
}

TEST(a_note_is_not_left_behind_by_its_words) {
    static const char *const ops[] = {"{'op':'set_text','block':'Ants','markdown':'Ants[^1], or cats sleep well.'}",
                                      "{'op':'set_text','block':'Ants','text':'Ants, or cats sleep well.'}",
                                      "{'op':'replace_text','find':' wild bees,','with':''}",
                                      "{'op':'replace_text','find':', wild bees','with':''}",
                                      "{'op':'replace_text','find':', wild b.es','regex':true,'with':''}"};
    for (size_t index = 0; index < 2 * COUNT(ops); index++) {
        const char *tracks = index % 2 ? "true" : "false";
        call("office_generate", "{'path':'a.docx','overwrite':true,'markdown':"
                                "'Ants[^1], wild bees[^2], or cats sleep well.\\n\\n[^1]: Red.\\n\\n[^2]: Rare.'}");
        assert_has(text_at(fails("refused", "office_edit", "{'path':'a.docx','track_changes':%s,'ops':[%s]}", tracks,
                                 ops[index / 2]),
                           "error/message"),
                   "[^2]");
        call("office_edit",
             "{'path':'a.docx','track_changes':%s,'ops':[{'op':'delete_footnote','note':'2'},%s,{'op':'accept_changes'}"
             "]}",
             tracks, ops[index / 2]);
        assert_has(markdown_of("a.docx"), "] Ants[^1], or cats sleep well.\n");
    }
    call("office_generate", "{'path':'b.docx','markdown':'Pay in time[^1], he said.\\n\\n[^1]: Net.'}");
    edit("b.docx",
         "{'op':'replace_text','find':' in time','with':''},{'op':'replace_text','find':', he said','with':''}");
    assert_has(markdown_of("b.docx"), "] Pay[^1].\n");
}

TEST(a_new_number_is_not_cut_into_a_base_and_a_power) {
    static const char *const cases[][3] = {{"12<sup>1</sup>", "125", "125"},
                                           {"10<sup>3</sup>", "1000", "1000"},
                                           {"10<sup>3</sup>", "105", "105"},
                                           {"5 × 10<sup>3</sup>", "5 × 1000", "5 × 1000"},
                                           {"5 × 10<sup>3</sup>", "5 × 104", "5 × 10<sup>4</sup>"}};
    for (size_t index = 0; index < COUNT(cases); index++) {
        call("office_generate", "{'path':'a.pptx','overwrite':true,'slides':[{'title':'Sold %s units'}]}",
             cases[index][0]);
        edit("a.pptx", "{'op':'set_text','slide':1,'shape':'title','text':'Sold %s units'}", cases[index][1]);
        assert_has(markdown_of("a.pptx"), text_format(fixture.ctx, "Sold %s units", cases[index][2]));
    }
}

TEST(a_link_follows_an_address_that_it_shows_loosely) {
    call("office_generate",
         "{'path':'a.docx','markdown':'[https://x.org/a-2.1.zip](https://x.org/a-2.1.zip?utm=1) "
         "[x.org/b-2.1?q=#top](https://www.x.org/b-2.1?q=) [x.org/é-2.1](https://x.org/%%C3%%A9-2.1) "
         "Notes on it\\n\\nAt [y.org](https://y.org/?ref=1)'}");
    edit("a.docx", "{'op':'replace_text','find':'2.1','with':'2.6','in':'Notes on'}");
    edit("a.docx", "{'op':'set_text','block':'y.org','text':'At www.y.org'}");
    const char *links = read_part("a.docx", "word/_rels/document.xml.rels");
    assert_has(links, "https://x.org/a-2.6.zip?utm=1");
    assert_has(links, "https://www.x.org/b-2.6?q=");
    assert_has(links, "https://x.org/%C3%A9-2.6");
    assert_has(links, "https://y.org/?ref=1");
    assert_has(refusal("refused", "a.docx", "{'op':'replace_text','find':'www.y.org','with':'www.z.org'}"),
               "still lead to");
}

TEST(a_note_does_not_land_inside_a_name) {
    for (int is_tracked = 0; is_tracked < 2; is_tracked++) {
        call("office_generate", "{'path':'a.docx','overwrite':true,'markdown':'|Curves|\\n|-|\\n"
                                "|Use P-256 and P-521 (SHA2-256, [^1]SHA2-384, SHA2-512)|\\n\\n[^1]: Validated.'}");
        call("office_edit",
             "{'path':'a.docx','track_changes':%s,'ops':[{'op':'set_cells','table':'Curves','cells':"
             "{'A2':'Use P-256 and P-384'}}]}",
             is_tracked ? "true" : "false");
        if (is_tracked)
            edit("a.docx", "{'op':'accept_changes'}");
        assert_has(markdown_of("a.docx"), "|Use P-256 and P-384[^1]|");
    }
}

TEST(plain_text_leaves_the_spaces_around_an_equation) {
    static const char *const cases[][2] = {{"Now add to and stop.", "Now add $x$ to $y$ and stop."},
                                           {"Then add and and stop.", "Then add $x$ and $y$ and stop."},
                                           {"Then put to and stop.", "Then put $x$ to $y$ and stop."},
                                           {"Then add to.", "Then add $x$ to $y$."}};
    for (size_t index = 0; index < COUNT(cases); index++) {
        call("office_generate", "{'path':'a.docx','overwrite':true,'markdown':'Then add $x$ to $y$ and stop.'}");
        edit("a.docx", "{'op':'set_text','block':'Then add','text':'%s'}", cases[index][0]);
        assert_has(markdown_of("a.docx"), cases[index][1]);
    }
}

TEST(a_link_follows_an_address_that_it_shows_in_another_case_or_cut_short) {
    static const char *const cases[][4] = {
        {"[www.Acme.com/Docs](https://www.acme.com/docs)", "Acme", "Beta", "(https://www.Beta.com/docs)"},
        {"[Acme.com/Acme](https://acme.com/Acme)", "Acme", "Beta", "(https://Beta.com/Beta)"},
        {"[Jo.Lee@Acme.com](mailto:jo.lee@acme.com)", "Jo.Lee@Acme.com", "al@b.org", "(mailto:al@b.org)"},
        {"[X.org/v2.1](https://x.org/v2.1)", "2.1", "2.6", "(https://x.org/v2.6)"},
        {"[x.org/v2.1/do…](https://x.org/v2.1/download/a-2.1.zip)", "2.1", "2.6",
         "(https://x.org/v2.6/download/a-2.6.zip)"},
        {"[at x.org/v2.1/do...](https://x.org/v2.1/download)", "2.1", "2.6", "(https://x.org/v2.6/download)"},
        {"[x.org/…/a-2.1.zip](https://x.org/get/a-2.1.zip)", "2.1", "2.6", "(https://x.org/get/a-2.6.zip)"}};
    for (size_t index = 0; index < COUNT(cases); index++) {
        call("office_generate", "{'path':'a.docx','overwrite':true,'markdown':'See %s now'}", cases[index][0]);
        edit("a.docx", "{'op':'replace_text','find':'%s','with':'%s'}", cases[index][1], cases[index][2]);
        assert_has(markdown_of("a.docx"), cases[index][3]);
    }
    assert_has(refusal("refused", "a.docx", "{'op':'replace_text','find':'x.org/…','with':'y.org/…'}"),
               "still lead to");
    assert_has(refusal("refused", "a.docx", "{'op':'replace_text','find':'2.6','with':'2.7','occurrence':1}"),
               "still lead to");
    edit("a.docx", "{'op':'set_text','block':'See','text':'Get x.org/…/a-2.6.zip now'}");
    assert_has(markdown_of("a.docx"), "(https://x.org/get/a-2.6.zip)");
    edit("a.docx", "{'op':'set_text','block':'Get','text':'Get x.org/…/a-2.7.zip now'}");
    assert_null(strstr(markdown_of("a.docx"), "https"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(a_link_follows_an_address_that_it_shows_in_another_case_or_cut_short),
        CASE(a_link_follows_an_address_that_it_shows_loosely),
        CASE(a_note_does_not_land_inside_a_name),
        CASE(plain_text_leaves_the_spaces_around_an_equation),
        CASE(a_new_number_is_not_cut_into_a_base_and_a_power),
        CASE(a_note_is_not_left_behind_by_its_words),
        CASE(markdown_moves_links_and_notes_and_changes_marks),
        CASE(what_markdown_leaves_out_stays_with_its_words),
        CASE(what_cannot_be_placed_is_refused_by_name),
        CASE(plain_text_does_not_spread_the_first_words_look),
        CASE(replace_keeps_notes_and_comments_through_a_split),
        CASE(a_bare_section_break_takes_no_number_and_outlives_replace),
        CASE(untracked_words_stay_out_of_an_insertion),
        CASE(linked_controls_change_together),
        CASE(a_slides_paragraph_keeps_its_looks_bullet_and_animation),
        CASE(animations_follow_the_paragraphs_that_fill_repeats),
        CASE(an_animation_that_counts_characters_stays_with_its_paragraph),
        CASE(a_replacement_keeps_what_is_raised_and_takes_no_power_for_a_number),
        CASE(a_change_inside_a_field_outlasts_its_update),
        CASE(no_break_spaces_after_markers_make_the_same_slides),
        CASE(hebrew_runs_from_the_right_and_footnotes_stay_on_their_slide),
        CASE(a_cell_takes_rich_text_and_keeps_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
