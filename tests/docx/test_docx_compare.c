/* Redlines of two documents, and two reviewers' copies combined. */
#include "support/test.h"

#define BODY "word/document.xml"
#define RUN(text) "<w:r><w:t xml:space='preserve'>" text "</w:t></w:r>"
#define LOOK(look, text) "<w:r><w:rPr>" look "</w:rPr><w:t xml:space='preserve'>" text "</w:t></w:r>"
#define P(content) "<w:p>" content "</w:p>"
#define MARK(type) "<w:r><w:fldChar w:fldCharType='" type "'/></w:r>"
#define BOX(state)                                                                         \
    "<w:r><w:fldChar w:fldCharType='begin'><w:ffData><w:checkBox><w:checked w:val='" state \
    "'/></w:checkBox></w:ffData>"                                                          \
    "</w:fldChar></w:r><w:r><w:instrText>FORMCHECKBOX</w:instrText></w:r>" MARK("end")

static void generate(const char *path, const char *markdown) {
    call("office_generate", "{'path':'%s','markdown':'%s','overwrite':true,'design':{'numbered_clauses':true}}", path,
         markdown);
}

static const char *differences(const char *before, const char *after) {
    return text_at(call("office_diff", "{'before':'%s','after':'%s'}", before, after), "changes");
}

static const char *settled(const char *path, const char *op) {
    call("office_edit", "{'path':'%s','out':'settled.docx','overwrite':true,'track_changes':false,'ops':[%s]}", path,
         op);
    return "settled.docx";
}

/* The markdown view without its ids, which is a second opinion beside the list of changes. */
static const char *reading_of(const char *path) {
    BUFFER(text, fixture.ctx);
    for (Slice rest = slice_of(markdown_of(path)), line; slice_split(&line, &rest, '\n');)
        if (slice_starts(line, "|") || (slice_starts(line, "[") && line.size > 7 && line.data[6] == ']'))
            buffer_format(&text, "%.*s\n", SLICE_ARGS(slice_from(line, *line.data == '[' ? 7 : 0)));
    /* The ids of notes and comments mean nothing. */
    size_t kept = 0;
    for (size_t at = 0; at < text.size; at++)
        if (!is_digit(text.data[at]) || kept < 2 ||
            (text.data[kept - 1] != '^' && memcmp(text.data + kept - 2, ">c", 2) != 0))
            text.data[kept++] = text.data[at];
    text.size = kept;
    return buffer_keep(&text, fixture.ctx);
}

static void assert_same(const char *path, const char *expected, const char *why) {
    if (!text_equal(differences(path, expected), "[]") || !text_equal(reading_of(path), reading_of(expected)))
        fail_msg("%s\n%s\n%s\n%s", why, differences(path, expected), reading_of(path), reading_of(expected));
}

/* Of a.docx and b.docx, as the markdown view shows it, once it has been seen to accept and reject rightly. */
static const char *redline(const char *why) {
    Json *result =
        call("office_diff", "{'before':'a.docx','after':'b.docx','redline':'r.docx','author':'Al','overwrite':true}");
    assert_null(at(result, "warnings"));
    assert_lacks(text_at(call("office_check", "{'path':'r.docx','visual':false}"), "findings"), "\"error\"");
    assert_same(settled("r.docx", "{'op':'accept_changes'}"), "b.docx", why);
    assert_same(settled("r.docx", "{'op':'reject_changes'}"), "a.docx", why);
    return markdown_of("r.docx");
}

static const char *redline_of(const char *before, const char *after) {
    generate("a.docx", before);
    generate("b.docx", after);
    return redline(after);
}

static const char *redline_of_xml(const char *before, const char *after) {
    make_document("a.docx", before);
    make_document("b.docx", after);
    redline(after);
    return read_part("r.docx", BODY);
}

TEST(a_change_reads_as_a_person_would_have_made_it) {
    assert_has(redline_of("Pay within thirty days of the invoice.", "Pay within sixty days of the invoice."),
               "] Pay within {--thirty--}{++sixty++}{>>Al<<} days of the invoice.");
    assert_has(redline_of("It is late. The term is a year.", "It is late. The fee is due. The term is a year."),
               "late. {++The fee is due. ++}{>>Al<<}The term");
    assert_has(redline_of("Notice goes by post to the office.", "Notice goes electronically to the recorded mailbox."),
               "goes {--by post to the office--}{++electronically to the recorded mailbox++}");
}

TEST(a_paragraph_that_is_split_or_joined_marks_no_words) {
    const char *whole = "The Hirer insures the crane against fire. The Owner maintains every moving part.\\n\\nEnd",
               *halves =
                   "The Hirer insures the crane against fire.\\n\\nThe Owner maintains every moving part.\\n\\nEnd";
    assert_lacks(redline_of(whole, halves), "{++The");
    assert_lacks(redline_of(halves, whole), "{--The");
}

TEST(a_move_is_a_move_and_shows_what_changed_in_it) {
    redline_of("The Hirer returns the crane clean, fuelled and undamaged by noon.\\n\\nOne stays here.\\n\\nTwo stays "
               "here.\\n\\nEnd",
               "One stays here.\\n\\nTwo stays here.\\n\\nThe Hirer returns the crane clean, fuelled and undamaged by "
               "dusk.\\n\\nEnd");
    const char *revisions = text_at(content_of("r.docx"), "revisions");
    assert_has(revisions, "move_from");
    assert_has(revisions, "move_to");
    assert_has(read_part("r.docx", BODY), "<w:delText>noon</w:delText>");
#define RENT "The Hirer pays the whole rent weekly, in advance and without any deduction or set-off. "
#define FUEL "Fuel, oil and grease are extra, and are charged at what they cost the Owner on delivery. "
#define LATE "Late payment bears interest at four percent. "
    assert_has(redline_of(RENT LATE "\\n\\n" FUEL, RENT "\\n\\n" FUEL LATE), "The Hirer pays");
    assert_has(read_part("r.docx", BODY), "<w:moveFrom ");
    assert_lacks(read_part("r.docx", BODY), "<w:del ");
}

TEST(tables_are_compared_by_cell) {
    assert_has(redline_of("|Duty|Buyer|Seller|\\n|-|-|-|\\n|Tax|X||", "|Duty|Buyer|Seller|\\n|-|-|-|\\n|Tax||X|"),
               "|Tax|{--X--}{>>Al<<}|{++X++}{>>Al<<}|");
    assert_has(redline_of("|Item|Price|\\n|-|-|\\n|Crane|900|", "|Item|Tax|Price|\\n|-|-|-|\\n|Crane|180|900|"),
               "|Crane|{++180++}{>>Al<<}|900|");
    assert_has(read_part("r.docx", BODY), "<w:cellIns");
    assert_has(redline_of("|Item|Tax|Price|\\n|-|-|-|\\n|Crane|180|900|", "|Item|Price|\\n|-|-|\\n|Crane|900|"),
               "|Crane|{--180--}{>>Al<<}|900|");
    assert_lacks(read_part(settled("r.docx", "{'op':'accept_changes'}"), BODY), "cellDel");
}

TEST(notes_headers_links_and_equations_are_in_it) {
    generate("a.docx", "Pay[^1] at [the bank](https://a.example) $x^2$.\\n\\nFuel.\\n\\n[^1]: Interest is 2%.");
    generate(
        "b.docx",
        "Pay[^1] at [the bank](https://b.example) $x^3$.\\n\\nFuel.[^2]\\n\\n[^1]: Interest is 8%.\\n[^2]: Diesel.");
    edit("b.docx", "{'op':'set_header','markdown':'Agreed form'}");
    const char *shown = redline("stories");
    assert_has(shown, "Interest is {--2--}{++8++}");
    assert_has(shown, "Diesel.++}");
    assert_has(shown, "{++Agreed form++}");
    assert_lacks(read_part(settled("r.docx", "{'op':'accept_changes'}"), BODY), "a.example");
    assert_lacks(read_part("settled.docx", "word/_rels/document.xml.rels"), "a.example");
}

TEST(boxes_controls_and_text_boxes_are_in_it) {
    assert_has(redline_of_xml(P(RUN("I waive ") BOX("0")), P(RUN("I waive ") BOX("1"))), "delInstrText");
    assert_has(differences("a.docx", "b.docx"), "not ticked");
#define SHAPE(text)                                         \
    P("<w:r><w:pict><v:shape><v:textbox><w:txbxContent>" P( \
        RUN(text)) "</w:txbxContent></v:textbox></v:shape></w:pict></w:r>")
    const char *xml = redline_of_xml(SHAPE("Draft one"), SHAPE("Draft two"));
    assert_has(xml, "<w:delText>one</w:delText>");
    assert_null(strstr(strstr(xml, "<w:pict") + 1, "<w:pict"));
#define CONTROL(content) \
    "<w:sdt><w:sdtPr><w:tag w:val='Party'/></w:sdtPr><w:sdtContent>" content "</w:sdtContent></w:sdt>"
    redline_of_xml(P(RUN("By ")), P(RUN("By ") CONTROL(RUN("Acme"))));
    assert_lacks(read_part("settled.docx", BODY), "w:sdt");
    xml = redline_of_xml(P(RUN("These words stay.")) P(RUN("End")), CONTROL(P(RUN("These words stay."))) P(RUN("End")));
    assert_lacks(xml, "delText");
    assert_lacks(read_part("settled.docx", BODY), "w:sdt");
    assert_has(read_part(settled("r.docx", "{'op':'accept_changes'}"), BODY), "w:sdt");
    assert_lacks(
        redline_of_xml(CONTROL(P(RUN("These words stay."))) P(RUN("End")), P(RUN("These words stay.")) P(RUN("End"))),
        "delText");
    assert_lacks(read_part(settled("r.docx", "{'op':'accept_changes'}"), BODY), "w:sdt");
}

TEST(what_shows_nothing_is_no_change) {
    const char *xml =
        redline_of_xml("<w:p><w:pPr><w:spacing w:after='120.0' w:lineRule='auto'/><w:jc w:val='left'/></w:pPr>" LOOK(
                           "<w:b w:val='1'/><w:i w:val='0'/><w:color w:val='ff0000'/>", "Red words") "</w:p>",
                       "<w:p><w:pPr><w:spacing w:after='120'/></w:pPr>" LOOK("<w:b/><w:color w:val='FF0000'/>", "Red ")
                           LOOK("<w:b/><w:color w:val='FF0000'/><w:lang w:val='en-GB'/>", "words") "</w:p>");
    assert_lacks(xml, "w:author");
    assert_string_equal(differences("a.docx", "b.docx"), "[]");
}

TEST(wording_is_listed_first_and_equal_formats_once) {
#define SIZED(size, cap)                       \
    P(LOOK("<w:sz w:val='" size "'/>", "One")) \
    P(LOOK("<w:sz w:val='" size "'/>", "Two")) P(LOOK("<w:sz w:val='" size "'/>", "The cap is " cap))
    assert_has(redline_of_xml(SIZED("20", "1,000"), SIZED("26", "9,000")), "w:rPrChange");
    Json *result = call("office_diff", "{'before':'a.docx','after':'b.docx'}");
    assert_int_equal(json_count(at(result, "changes")), 2);
    assert_json(result, "changes/0/words", "[['1,000','9,000']]");
    assert_json(result, "changes/1/after", "'13pt'");
    assert_json(result, "changes/1/places", "3");
}

/* Word cannot take away a story's last paragraph mark. */
/* The list of changes from a.docx to a copy with one piece of a part changed, once its redline is seen to be right. */
static const char *listed(const char *part, const char *old, const char *now) {
    write_file("b.docx", read_file("a.docx"));
    patch_part("b.docx", part, old, now);
    redline(now);
    return differences("a.docx", "b.docx");
}

TEST(what_the_redline_marks_is_listed) {
    write_png("logo.png", 4, 3);
    generate("a.docx", "1. One\\n2. Two\\n\\n![A](logo.png){width=50%}");
    assert_has(listed("word/numbering.xml", "<w:startOverride w:val='1'/>", "<w:startOverride w:val='5'/>"),
               "\"after\":\"5");
    assert_has(listed(BODY, "<wp:extent cx='", "<wp:extent cx='1"), "\"size\"");
    assert_has(listed(BODY, "</w:numPr>", "</w:numPr><w:rPr><w:vanish/></w:rPr>"), "hidden");
    generate("b.docx", "1. Nought\\n2. One\\n3. Two\\n\\n![A](logo.png){width=50%}");
    assert_lacks(differences("a.docx", "b.docx"), "numbering");
    make_document("a.docx", P("<w:hyperlink w:anchor='cap'>" RUN(
                                "here") "</w:hyperlink>"
                                        "<w:fldSimple w:instr='IF 1 = 1 yes no'>" RUN(
                                            "yes") "</w:fldSimple>"
                                                   "<w:sdt><w:sdtPr><w:tag w:val='t'/></w:sdtPr><w:sdtContent>" RUN(
                                                       "sum") "</w:sdtContent></w:sdt>"));
    assert_has(listed(BODY, "cap", "floor"), "#floor");
    assert_has(listed(BODY, "w:anchor", "w:tooltip='See' w:anchor"), "See");
    assert_has(listed(BODY, "1 = 1", "1 = 2"), "IF 1 = 2");
    assert_has(listed(BODY, "</w:sdtPr>", "<w:lock w:val='contentLocked'/></w:sdtPr>"), "contentLocked");
    generate("a.docx", "|Duty|Buyer|Seller|\\n|-|-|-|\\n|Tax||X|");
    generate("b.docx", "|Duty|Buyer|Seller|\\n|-|-|-|");
    assert_has(differences("a.docx", "b.docx"), "Tax |  | X");
}

TEST(a_header_that_one_section_loses_is_listed) {
    call("office_generate", "{'path':'a.docx','markdown':'One','design':{'header':'Privileged'}}");
    call("office_generate", "{'path':'plain.docx','markdown':'One'}");
    write_file("b.docx", read_file("a.docx"));
    edit("b.docx", "{'op':'append_document','path':'plain.docx'}");
    edit("a.docx", "{'op':'append_document','path':'a.docx'}");
    assert_has(differences("a.docx", "b.docx"), "section 2, default header\",\"before\":\"Privileged\",\"after\":\"\"");
}

TEST(a_rejected_section_has_its_header_on_even_pages) {
    call("office_generate", "{'path':'a.docx','markdown':'One','design':{'header':'Privileged'}}");
    call("office_generate", "{'path':'b.docx','markdown':'Two','design':{'header':'Open'}}");
    edit("a.docx", "{'op':'append_document','path':'b.docx'}");
    patch_part("b.docx", "word/settings.xml", "<w:compat", "<w:evenAndOddHeaders/><w:compat");
    call("office_diff", "{'before':'a.docx','after':'b.docx','redline':'r.docx'}");
    assert_string_equal(differences(settled("r.docx", "{'op':'reject_changes'}"), "a.docx"), "[]");
}

TEST(accepting_gives_the_fonts_and_colours_of_the_second_theme) {
    call("office_generate", "{'path':'a.docx','markdown':'# Cap\\n\\nText','design':{'body_font':'Georgia'}}");
    call("office_generate", "{'path':'b.docx','markdown':'# "
                            "Cap\\n\\nText','design':{'body_font':'Verdana','colors':{'text2':'#C01234'}}}");
    call("office_diff", "{'before':'a.docx','after':'b.docx','redline':'r.docx'}");
    const char *styles = read_part(settled("r.docx", "{'op':'accept_changes'}"), "word/styles.xml");
    assert_has(styles, "w:ascii='Verdana'");
    assert_has(styles, "<w:color w:val='C01234'/>");
    assert_string_equal(differences(settled("r.docx", "{'op':'reject_changes'}"), "a.docx"), "[]");
}

TEST(a_style_that_leaves_its_base_loses_what_that_gave) {
    call("office_generate", "{'path':'b.docx','markdown':'# Money\\n\\n## Cap','design':{'numbered_headings':true}}");
    patch_part("b.docx", "word/styles.xml", "</w:styles>",
               "<w:style w:type='paragraph' w:styleId='Aside'><w:name w:val='Aside'/></w:style></w:styles>");
    patch_part("b.docx", BODY, "Heading2", "Aside");
    write_file("a.docx", read_file("b.docx"));
    patch_part("a.docx", "word/styles.xml", "<w:name w:val='Aside'/>",
               "<w:name w:val='Aside'/><w:basedOn w:val='Heading1'/>");
    assert_has(markdown_of("a.docx"), "2 Cap");
    call("office_diff", "{'before':'a.docx','after':'b.docx','redline':'r.docx'}");
    assert_has(markdown_of(settled("r.docx", "{'op':'accept_changes'}")), "] Cap");
    assert_has(markdown_of(settled("r.docx", "{'op':'reject_changes'}")), "2 Cap");
}

TEST(the_last_paragraph_mark_is_never_a_change) {
    static const char *const bodies[] = {P(RUN("Stays")), P(RUN("Stays")) P(RUN("Comes or goes"))};
    for (size_t first = 0; first < 2; first++) {
        redline_of_xml(bodies[first], bodies[!first]);
        assert_has(read_part("r.docx", BODY), first ? "<w:p><w:del " : "<w:p><w:ins ");
    }
}

#define DRAFT                                                                                                      \
    "# Terms\\n\\n1. Money\\n   1. P1 The Hirer pays the rent weekly in advance.[^1]\\n   2. P2 Fuel and oil are " \
    "**extra** at cost.\\n2. P3 Either side may give [notice](https://example.com) in writing.\\n\\n"              \
    "|Head|Hirer|Owner|\\n|-|-|-|\\n|Insurance|X||\\n|Repairs||X|\\n\\nP4 Signed by the parties on the day "       \
    "above.\\n\\n"                                                                                                 \
    "P5 The law is that of England.\\n\\n[^1]: Interest is two percent."

static const char *random_operation(const char *tag) {
    static const char *const words[] = {"weekly", "extra", "notice", "parties", "law", "Insurance", "oil are"};
    static const char *const blocks[] = {"P1", "P2", "P3", "P4", "P5"};
    /* Each takes a word or a block, and then the tag. */
    static const char *const of_words[] = {
        "{'op':'replace_text','find':'%s','with':'%s more'}", "{'op':'format_text','find':'%s','italic':true}",
        "{'op':'add_footnote','find':'%s','markdown':'Note %s'}", "{'op':'add_comment','find':'%s','text':'Why %s'}",
        "{'op':'add_link','find':'%s','url':'https://example.org/%s'}"};
    static const char *const of_blocks[] = {"{'op':'delete','block':'%s'}",
                                            "{'op':'move','block':'%s','at':'start'}",
                                            "{'op':'move','block':'%s','at':'end'}",
                                            "{'op':'insert','after':'%s','markdown':'New **%s** words $x^2$'}",
                                            "{'op':'insert','after':'%s','markdown':'(a) first %s\\n(i) second'}",
                                            "{'op':'format_paragraph','block':'%s','align':'right'}",
                                            "{'op':'add_table','after':'%s','rows':[['%s','b']]}",
                                            "{'op':'add_picture','after':'%s','path':'logo.png','alt':'%s'}",
                                            "{'op':'insert_break','after':'%s','type':'section'}"};
    static const char *const others[] = {"{'op':'insert_rows','table':'Head','at':2,'rows':[['%s']]}",
                                         "{'op':'delete_rows','table':'Head','at':3}",
                                         "{'op':'insert_columns','table':'Head','at':2,'cells':['%s']}",
                                         "{'op':'delete_columns','table':'Head','at':3}",
                                         "{'op':'merge_cells','table':'Head','range':'B2:C3'}",
                                         "{'op':'set_text','block':'[^1]','text':'Interest is %s percent.'}",
                                         "{'op':'set_header','markdown':'Draft %s'}",
                                         "{'op':'set_page','orientation':'landscape'}"};
    uint32_t kind = random_below(3);
    const char *values[] = {tag, tag}, *pattern = others[random_below(COUNT(others))];
    BUFFER(op, fixture.ctx);
    if (kind) {
        values[0] = kind == 1 ? words[random_below(COUNT(words))] : blocks[random_below(COUNT(blocks))];
        pattern = kind == 1 ? of_words[random_below(COUNT(of_words))] : of_blocks[random_below(COUNT(of_blocks))];
    }
    for (size_t used = 0; *pattern; pattern++) {
        if (*pattern == '%' && pattern++)
            buffer_add(&op, values[used++]);
        else
            buffer_put(&op, *pattern);
    }
    return buffer_keep(&op, fixture.ctx);
}

/* Gives the operations that could be applied. An earlier one may have taken away what a later one names. */
static const char *edit_at_random(const char *from, const char *to, const char *author, uint32_t count) {
    const char *ops = "";
    write_file(to, read_file(from));
    for (uint32_t step = 0; step < count; step++) {
        const char *op = random_operation(text_format(fixture.ctx, "%s%u", text_or(author, "U"), step));
        Json *result = attempt("office_edit", "{'path':'%s','track_changes':%s,'author':'%s','ops':[%s]}", to,
                               author ? "true" : "false", text_or(author, "Al"), op);
        if (json_boolean(result, "ok", false))
            ops = text_format(fixture.ctx, "%s %s", ops, op);
    }
    return ops;
}

TEST(random_edits_accept_to_the_second_and_reject_to_the_first) {
    size_t changed = 0;
    write_png("logo.png", 4, 3);
    generate("draft.docx", DRAFT);
    for (int round = 0; round < 40; round++) {
        const char *first = edit_at_random("draft.docx", "a.docx", NULL, random_below(3)),
                   *second = edit_at_random("draft.docx", "b.docx", NULL, 1 + random_below(5));
        changed +=
            strstr(redline(text_format(fixture.ctx, "%s\nagainst %s", first, second)), "Tracked changes") != NULL;
    }
    assert_true(changed > 34);
}

TEST(random_reviews_combine_to_both_and_reject_to_the_draft) {
    size_t clean = 0;
    write_png("logo.png", 4, 3);
    generate("draft.docx", DRAFT);
    for (int round = 0; round < 24; round++) {
        const char *ours = edit_at_random("draft.docx", "a.docx", "Ann", 1 + random_below(3)),
                   *why = text_format(fixture.ctx, "%s\nwith %s", ours,
                                      edit_at_random("draft.docx", "b.docx", "Bob", 1 + random_below(3)));
        write_file("both.docx", read_file("a.docx"));
        Json *change = at(edit("both.docx", "{'op':'combine','path':'b.docx'}"), "changes/0");
        if (at(change, "untracked"))
            fail_msg("%s\n%s", why, text_at(change, "untracked"));
        assert_same(settled("both.docx", "{'op':'reject_changes'},{'op':'delete_comment','all':true}"), "draft.docx",
                    why);
        const char *shown = markdown_of(settled("both.docx", "{'op':'accept_changes'}"));
        for (int step = 0; step < 6 && !at(change, "collisions"); step++) {
            const char *tag = text_format(fixture.ctx, "%s%d", step % 2 ? "Ann" : "Bob", step / 2);
            if (strstr(markdown_of(settled(step % 2 ? "a.docx" : "b.docx", "{'op':'accept_changes'}")), tag) &&
                !strstr(shown, tag) && !strstr(why, "delete") && !strstr(why, "move"))
                fail_msg("%s is lost: %s", tag, why);
        }
        clean += !at(change, "collisions");
    }
    assert_true(clean > 10);
}

static void review(const char *path, const char *author, const char *ops) {
    call("office_edit", "{'path':'draft.docx','out':'%s','overwrite':true,'track_changes':%s,'author':'%s','ops':[%s]}",
         path, author ? "true" : "false", text_or(author, "Al"), ops);
}

TEST(changes_that_collide_both_stay_and_are_listed) {
    generate("draft.docx", "Pay within 30 days.\\n\\nFuel is extra.\\n\\nGive notice.");
    review("a.docx", "Ann",
           "{'op':'replace_text','find':'30','with':'45'},{'op':'replace_text','find':'extra','with':'free'}");
    review("b.docx", "Bob",
           "{'op':'replace_text','find':'30','with':'60'},{'op':'replace_text','find':'extra','with':'free'},"
           "{'op':'add_comment','find':'notice','text':'How long?'}");
    const char *date = text_at(content_of("b.docx"), "revisions/0/date");
    patch_part("b.docx", "word/comments.xml", date, "2020-01-02T03:04:00Z");
    Json *change = at(edit("a.docx", "{'op':'combine','path':'b.docx'}"), "changes/0");
    assert_int_equal(json_count(at(change, "collisions")), 1);
    assert_has(text_at(change, "collisions/0/text"), "Pay within");
    assert_has(markdown_of("a.docx"), "{--30--}{++45++}{>>Ann<<}{++60++}{>>Bob<<} days");
    assert_has(markdown_of("a.docx"), "{--extra--}{++free++}{>>Ann<<}.");
    assert_json(content_of("a.docx"), "comments/0/author", "'Bob'");
    assert_json(content_of("a.docx"), "comments/0/date", "'2020-01-02T03:04:00Z'");
    const char *once = markdown_of("a.docx");
    edit("a.docx", "{'op':'combine','path':'b.docx'}");
    assert_string_equal(markdown_of("a.docx"), once);
}

TEST(a_paragraph_that_one_moved_and_the_other_deleted_is_a_collision) {
    generate("draft.docx", "Pay weekly.\\n\\nFuel is extra.\\n\\nEnd.");
    review("a.docx", "Ann", "{'op':'move','block':'Fuel is','at':'start'}");
    review("b.docx", "Bob", "{'op':'delete','block':'Fuel is'}");
    assert_has(text_at(edit("a.docx", "{'op':'combine','path':'b.docx'}"), "changes/0/collisions/0/text"),
               "Fuel is extra");
}

TEST(one_reviewers_row_fits_the_others_columns) {
    static const char *const cases[][2] = {
        {"{'op':'insert_columns','table':'Duty','at':2,'cells':['Agent','c']}", "|Tax||x|y|"},
        {"{'op':'delete_columns','table':'Duty','at':2}", "|Tax|y|"}};
    generate("draft.docx", "|Duty|Buyer|Seller|\\n|-|-|-|\\n|Fuel|a|b|");
    for (size_t index = 0; index < 2 * COUNT(cases); index++) {
        review(index % 2 ? "a.docx" : "b.docx", "Ann", "{'op':'insert_rows','table':'Duty','rows':[['Tax','x','y']]}");
        review(index % 2 ? "b.docx" : "a.docx", "Bob", cases[index / 2][0]);
        edit("a.docx", "{'op':'combine','path':'b.docx'}");
        assert_has(markdown_of(settled("a.docx", "{'op':'accept_changes'}")), cases[index / 2][1]);
        assert_has(markdown_of(settled("a.docx", "{'op':'reject_changes','author':'Bob'},{'op':'accept_changes'}")),
                   "|Tax|x|y|");
        assert_same(settled("a.docx", "{'op':'reject_changes'}"), "draft.docx", cases[index / 2][0]);
    }
}

TEST(what_a_reviewer_did_not_track_is_tracked_and_listed) {
    generate("draft.docx", "The cap is 1,000.\\n\\nFuel is extra.");
    review("a.docx", "Ann", "{'op':'replace_text','find':'extra','with':'free'}");
    review("b.docx", NULL, "{'op':'replace_text','find':'1,000','with':'9,000'}");
    Json *change = at(edit("a.docx", "{'op':'combine','path':'b.docx','author':'Bob'}"), "changes/0");
    assert_json(change, "untracked/0/text", "'The cap is 9,000.'");
    assert_has(markdown_of("a.docx"), "{--1,000--}{++9,000++}{>>Bob<<}");
}

#define TYPED(who, text) "<w:ins w:id='1' w:author='" who "'>" RUN(text) "</w:ins>"
#define ENTERED(who, content) "<w:p><w:pPr><w:rPr><w:ins w:id='2' w:author='" who "'/></w:rPr></w:pPr>" content "</w:p>"

/* Word gives the inserted mark to the old paragraph, and the old mark to the new one. */
TEST(paragraphs_that_were_typed_in_word_combine) {
    static const char *const copies[] = {
        ENTERED("Ann", RUN("Pay weekly.")) P(TYPED("Ann", "New.")) P(RUN("End.")),
        ENTERED("Ann", RUN("Pay weekly.")) "<w:tbl><w:tr><w:trPr><w:ins w:id='3' "
                                           "w:author='Ann'/></w:trPr><w:tc>" ENTERED(
                                               "Ann", "") "</w:tc></w:tr></w:tbl>" P(TYPED("Ann", "New."))
                                               P(RUN("End."))};
    make_document("draft.docx", P(RUN("Pay weekly.")) P(RUN("End.")));
    for (size_t index = 0; index < 2 * COUNT(copies); index++) {
        make_document(index % 2 ? "a.docx" : "b.docx", copies[index / 2]);
        make_document(index % 2 ? "b.docx" : "a.docx", P(RUN("Pay weekly.") TYPED("Bob", " In cash.")) P(RUN("End.")));
        assert_json(edit("a.docx", "{'op':'combine','path':'b.docx'}"), "changes/0", "{'op':'combine','comments':0}");
        const char *accepted = reading_of(settled("a.docx", "{'op':'accept_changes'}"));
        assert_has(accepted, " Pay weekly. In cash.\n");
        assert_has(accepted, " New.\n End.\n");
        assert_same(settled("a.docx", "{'op':'reject_changes'}"), "draft.docx", copies[index / 2]);
    }
}

TEST(changes_that_the_draft_had_are_not_doubled) {
    generate("first.docx", "Pay weekly.\\n\\nEnd.");
    call("office_edit",
         "{'path':'first.docx','out':'draft.docx','track_changes':true,'author':'Cy','ops':[{'op':'replace_text',"
         "'find':'weekly','with':'each calendar month'},{'op':'insert','after':'Pay','markdown':'Tax is due.'}]}");
    review("a.docx", "Ann", "{'op':'replace_text','find':'End','with':'Done'}");
    review("b.docx", "Bob",
           "{'op':'replace_text','find':'calendar','with':'lunar'},{'op':'accept_changes','in':'Tax is'}");
    assert_null(at(edit("a.docx", "{'op':'combine','path':'b.docx'}"), "changes/0/untracked"));
    assert_string_equal(reading_of(settled("a.docx", "{'op':'accept_changes'}")),
                        " Pay each lunar month.\n Tax is due.\n Done.\n");
    assert_same(settled("a.docx", "{'op':'reject_changes'}"), "first.docx", "rejected");
}

TEST(a_change_to_text_that_the_other_moved_is_refused) {
    static const char *const texts[] = {"Fuel is not extra.", "Fuel extra.", "Fuel is extra. Always.",
                                        "Red Fuel is extra."};
    const char *move = "{'op':'move','block':'Fuel','at':'start'}";
    generate("draft.docx", "Pay weekly.\\n\\nFuel is extra.\\n\\nEnd.");
    for (size_t index = 0; index < 2 * COUNT(texts); index++) {
        const char *moved = index % 2 ? "a.docx" : "b.docx";
        review(moved, "Ann", move);
        review(index % 2 ? "b.docx" : "a.docx", "Bob",
               text_format(fixture.ctx, "{'op':'set_text','block':'Fuel','text':'%s'}", texts[index / 2]));
        assert_has(
            text_at(fails("refused", "office_edit", "{'path':'a.docx','ops':[{'op':'combine','path':'b.docx'}]}"),
                    "error/message"),
            "Fuel");
        edit(moved, "{'op':'reject_changes'}");
        edit("a.docx", "{'op':'combine','path':'b.docx'}");
        call("office_edit", "{'path':'a.docx','track_changes':true,'author':'Ann','ops':[%s]}", move);
        assert_string_equal(reading_of(settled("a.docx", "{'op':'accept_changes'}")),
                            text_format(fixture.ctx, " %s\n Pay weekly.\n End.\n", texts[index / 2]));
    }
    review("a.docx", "Ann", move);
    review("b.docx", "Bob",
           "{'op':'insert','before':'Fuel','markdown':'Oil.'},{'op':'insert','after':'Fuel','markdown':'Tax.'}");
    edit("a.docx", "{'op':'combine','path':'b.docx'}");
    assert_string_equal(reading_of(settled("a.docx", "{'op':'accept_changes'}")),
                        " Fuel is extra.\n Pay weekly.\n Oil.\n Tax.\n End.\n");
}

TEST(a_change_that_several_made_is_each_ones) {
    static const char *const names[] = {"Ann", "Bob", "Cy"}, *const terms[] = {"a month", "sixty days",
                                                                               "ninety (90) days"};
    generate("draft.docx", "Pay within thirty (30) days.\\n\\nFuel is extra.\\n\\nTax is due.\\n\\nEnd.");
    for (size_t index = 0; index < COUNT(names); index++) {
        review(text_format(fixture.ctx, "%s.docx", names[index]), names[index],
               text_format(fixture.ctx,
                           "{'op':'replace_text','find':'thirty (30) "
                           "days','with':'%s'},{'op':'replace_text','find':'extra','with':'free'},{'op':'delete','"
                           "block':'Tax'},{'op':'insert','after':'Pay','markdown':'In cash.'}",
                           terms[index]));
    }
    write_file("all.docx", read_file("Ann.docx"));
    edit("all.docx", "{'op':'combine','path':'Bob.docx'}");
    edit("all.docx", "{'op':'combine','path':'Cy.docx'}");
    assert_lacks(text_at(call("office_check", "{'path':'all.docx','visual':false}"), "findings"), "\"error\"");
    assert_same(settled("all.docx", "{'op':'reject_changes'}"), "draft.docx", "rejected");
    for (size_t index = 0; index < COUNT(names); index++) {
        const char *wanted =
                       text_format(fixture.ctx, " Pay within %s.\n In cash.\n Fuel is free.\n End.\n", terms[index]),
                   *accept = text_format(fixture.ctx, "{'op':'accept_changes','author':'%s'}", names[index]),
                   *reject = text_format(fixture.ctx,
                                         "{'op':'reject_changes','author':'%s'},{'op':'reject_changes','author':'%s'}",
                                         names[(index + 1) % 3], names[(index + 2) % 3]);
        assert_string_equal(reading_of(settled("all.docx", text_format(fixture.ctx, "%s,%s", reject, accept))), wanted);
        assert_string_equal(
            reading_of(settled("all.docx", text_format(fixture.ctx, "%s,{'op':'reject_changes'}", accept))), wanted);
    }
}

TEST(words_in_a_paragraph_that_the_other_deleted_join_no_neighbour) {
    static const char *const cases[][2] = {
        {"{'op':'accept_changes'}", "Lead.\\n\\nsixty\\n\\n# Next"},
        {"{'op':'accept_changes','author':'Ann'},{'op':'accept_changes','author':'Bob'}",
         "Lead.\\n\\nsixty\\n\\n# Next"},
        {"{'op':'accept_changes','author':'Bob'},{'op':'accept_changes','author':'Ann'}",
         "Lead.\\n\\nsixty\\n\\n# Next"},
        {"{'op':'accept_changes','author':'Ann'},{'op':'reject_changes','author':'Bob'}", "Lead.\\n\\n# Next"},
        {"{'op':'reject_changes','author':'Bob'},{'op':'accept_changes','author':'Ann'}", "Lead.\\n\\n# Next"},
        {"{'op':'accept_changes','author':'Bob'},{'op':'reject_changes','author':'Ann'}",
         "Lead.\\n\\nPay in sixty days.\\n\\n# Next"},
        {"{'op':'reject_changes'}", "Lead.\\n\\nPay in thirty days.\\n\\n# Next"}};
    generate("draft.docx", "Lead.\\n\\nPay in thirty days.\\n\\n# Next");
    review("a.docx", "Ann", "{'op':'delete','block':'Pay in'}");
    review("b.docx", "Bob", "{'op':'replace_text','find':'thirty','with':'sixty'}");
    for (size_t index = 0; index < 2 * COUNT(cases); index++) {
        call("office_edit", "{'path':'%s','out':'c.docx','overwrite':true,'ops':[{'op':'combine','path':'%s'}]}",
             index & 1 ? "a.docx" : "b.docx", index & 1 ? "b.docx" : "a.docx");
        generate("wanted.docx", cases[index / 2][1]);
        assert_string_equal(reading_of(settled("c.docx", cases[index / 2][0])), reading_of("wanted.docx"));
        assert_int_equal(json_count(at(content_of("settled.docx"), "blocks")),
                         json_count(at(content_of("wanted.docx"), "blocks")));
    }
}

TEST(words_in_a_cells_deleted_last_paragraph_stay_apart) {
    make_document("draft.docx", "<w:tbl><w:tblGrid><w:gridCol w:w='4000'/></w:tblGrid><w:tr><w:tc>" P(RUN("Lead."))
                                    P(RUN("Pay in thirty days.")) "</w:tc></w:tr></w:tbl>" P(RUN("End")));
    review("a.docx", "Ann", "{'op':'set_cells','table':'Lead','cells':{'A1':'Lead.'}}");
    review("b.docx", "Bob", "{'op':'replace_text','find':'thirty','with':'sixty'}");
    edit("a.docx", "{'op':'combine','path':'b.docx'}");
    assert_has(markdown_of(settled("a.docx", "{'op':'accept_changes'}")), "|Lead.<br>sixty|");
    assert_has(markdown_of(settled("a.docx", "{'op':'reject_changes','author':'Bob'},{'op':'accept_changes'}")),
               "|Lead.|");
    assert_has(markdown_of(settled("a.docx", "{'op':'reject_changes'}")), "|Lead.<br>Pay in thirty days.|");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_change_reads_as_a_person_would_have_made_it),
                                       CASE(a_paragraph_that_is_split_or_joined_marks_no_words),
                                       CASE(a_move_is_a_move_and_shows_what_changed_in_it),
                                       CASE(tables_are_compared_by_cell),
                                       CASE(notes_headers_links_and_equations_are_in_it),
                                       CASE(boxes_controls_and_text_boxes_are_in_it),
                                       CASE(what_shows_nothing_is_no_change),
                                       CASE(wording_is_listed_first_and_equal_formats_once),
                                       CASE(what_the_redline_marks_is_listed),
                                       CASE(a_header_that_one_section_loses_is_listed),
                                       CASE(a_rejected_section_has_its_header_on_even_pages),
                                       CASE(accepting_gives_the_fonts_and_colours_of_the_second_theme),
                                       CASE(a_style_that_leaves_its_base_loses_what_that_gave),
                                       CASE(the_last_paragraph_mark_is_never_a_change),
                                       CASE(random_edits_accept_to_the_second_and_reject_to_the_first),
                                       CASE(random_reviews_combine_to_both_and_reject_to_the_draft),
                                       CASE(changes_that_collide_both_stay_and_are_listed),
                                       CASE(a_paragraph_that_one_moved_and_the_other_deleted_is_a_collision),
                                       CASE(one_reviewers_row_fits_the_others_columns),
                                       CASE(what_a_reviewer_did_not_track_is_tracked_and_listed),
                                       CASE(paragraphs_that_were_typed_in_word_combine),
                                       CASE(changes_that_the_draft_had_are_not_doubled),
                                       CASE(a_change_to_text_that_the_other_moved_is_refused),
                                       CASE(a_change_that_several_made_is_each_ones),
                                       CASE(words_in_a_paragraph_that_the_other_deleted_join_no_neighbour),
                                       CASE(words_in_a_cells_deleted_last_paragraph_stay_apart)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
