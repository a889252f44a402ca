/* Clauses and headings that AUTONUM and LISTNUM fields number. */
#include "support/test.h"

static const char *heading(int level, const char *text) {
    return text_format(fixture.ctx, "<w:p><w:pPr><w:pStyle w:val='Heading%d'/></w:pPr>%s</w:p>", level, text);
}

static void make_terms(void) {
    make_document("a.docx",
                  with_fields(text_format(fixture.ctx, "%s%s%s%s%s<w:p>See section 1.2 and section 2.</w:p>",
                                          heading(1, "{AUTONUMLGL} Terms"), heading(2, "{AUTONUMLGL \\e} Price"),
                                          heading(2, "{AUTONUMLGL \\e} Delivery"), "<w:p>By road.</w:p>",
                                          heading(1, "{AUTONUMLGL} Law"))));
}

TEST(typed_references_follow_numbers_that_fields_count) {
    for (int tracks = 0; tracks < 2; tracks++) {
        make_document("a.docx", with_fields("<w:p>{AUTONUM} Terms</w:p><w:p>{LISTNUM LegalDefault \\l 2} Price</w:p>"
                                            "<w:p>{LISTNUM LegalDefault \\l 2|1.2.} Delivery</w:p>"
                                            "<w:p>{LISTNUM NumberDefault \\l 5} Road</w:p>"
                                            "<w:p>{LISTNUM NumberDefault \\l 5} Rail</w:p>"
                                            "<w:p>See section 1.2 and section 1.2(b).</w:p>"));
        call("office_edit",
             "{'path':'a.docx','track_changes':%s,'ops':[{'op':'delete','block':'Price'},"
             "{'op':'delete','block':'Road'}]}",
             tracks ? "true" : "false");
        if (tracks) {
            call("office_edit", "{'path':'a.docx','out':'b.docx','ops':[{'op':'reject_changes'}]}");
            assert_has(markdown_of("b.docx"), "See section 1.2 and section 1.2(b).");
            edit("a.docx", "{'op':'accept_changes'}");
        }
        assert_has(markdown_of("a.docx"), "See section 1.1 and section 1.1(a).");
    }
}

TEST(a_reference_that_is_not_sure_is_listed) {
    make_document("a.docx", with_fields("<w:p>{AUTONUM} Price</w:p><w:p>{AUTONUM} Law</w:p><w:p>See clause 2.</w:p>"));
    assert_json(edit("a.docx", "{'op':'delete','block':'Price'}"), "stale_references/0/now", "'1'");
    make_document("a.docx",
                  with_fields("<w:p>{AUTONUM} Price</w:p><w:p>{AUTONUM} Law</w:p><w:p>{AUTONUM} See clause 2.</w:p>"));
    assert_json(edit("a.docx", "{'op':'delete','block':'Price'}"), "renumbered_references/0/now", "'1'");
}

TEST(a_new_heading_gets_the_field_of_its_like) {
    const char *const titles[][2] = {{"Tax", "1.2 Tax"}, {"1.2 Tax", "1.2 Tax"}, {"2.5 million", "1.2 2.5 million"}};
    for (size_t index = 0; index < 2 * COUNT(titles); index++) {
        make_terms();
        call("office_edit",
             "{'path':'a.docx','track_changes':%s,'ops':[{'op':'insert','before':'Delivery','markdown':'## %s'}]}",
             index % 2 ? "true" : "false", titles[index / 2][0]);
        if (index % 2)
            edit("a.docx", "{'op':'accept_changes'}");
        assert_string_equal(text_at(content_of("a.docx"), "blocks/2/text"), titles[index / 2][1]);
        assert_has(markdown_of("a.docx"), "1.3 Delivery");
        assert_has(markdown_of("a.docx"), "See section 1.3 and section 2.");
    }
}

TEST(a_new_heading_has_the_word_before_the_number_and_does_not_restart) {
    make_document("a.docx", with_fields(text_format(fixture.ctx, "%s%s<w:p>See Article 4.</w:p>",
                                                    heading(1, "Article {LISTNUM LegalDefault \\l 1 \\s 3} Price"),
                                                    heading(1, "Article {LISTNUM LegalDefault \\l 1} Law"))));
    edit("a.docx", "{'op':'insert','after':'Price','markdown':'# Tax\\n\\n# Article 5. Fees'}");
    assert_has(markdown_of("a.docx"), "Article 4. Tax");
    assert_has(markdown_of("a.docx"), "Article 5. Fees");
    assert_has(markdown_of("a.docx"), "See Article 6.");
}

TEST(a_diff_shows_the_numbers_but_not_each_renumbering) {
    make_terms();
    call("office_edit", "{'path':'a.docx','out':'b.docx','ops':[{'op':'delete','block':'Price'}]}");
    const Json *diff = call("office_diff", "{'before':'a.docx','after':'b.docx'}");
    assert_json(diff, "changes/0/before", "'1.1 Price'");
    assert_lacks(text_at(diff, "changes"), "Delivery");
}

TEST(a_reference_follows_a_field_amid_a_paragraph) {
    const char *const ops[][2] = {{"{'op':'delete','block':'Price'}", "See section 1.1(b)."},
                                  {"{'op':'delete','block':'By road'}", "See section 1.2(a)."},
                                  {"{'op':'move','block':'Price','after':'By rail'}", "See section 1.1(b)."}};
    for (size_t index = 0; index < 2 * COUNT(ops); index++) {
        make_document(
            "a.docx",
            with_fields("<w:p>{LISTNUM LegalDefault \\l 2} Price</w:p><w:p>{LISTNUM LegalDefault \\l 2} Delivery</w:p>"
                        "<w:p>By road in {LISTNUM NumberDefault \\l 5} vans.</w:p>"
                        "<w:p>By rail in {LISTNUM NumberDefault \\l 5} wagons.</w:p><w:p>See section 1.2(b).</w:p>"));
        call("office_edit", "{'path':'a.docx','track_changes':%s,'ops':[%s]}", index % 2 ? "true" : "false",
             ops[index / 2][0]);
        if (index % 2) {
            assert_null(at(call("office_edit",
                                "{'path':'a.docx','out':'b.docx','overwrite':true,'ops':[{'op':'reject_changes'}]}"),
                           "stale_references"));
            fails("refused", "office_edit",
                  "{'path':'a.docx','ops':[{'op':'accept_changes','in':'See'},{'op':'reject_changes'}]}");
            assert_null(at(edit("a.docx", "{'op':'accept_changes'}"), "stale_references"));
        }
        assert_has(markdown_of("a.docx"), ops[index / 2][1]);
    }
}

TEST(a_new_clause_gets_the_field_of_its_like) {
    const char *const cases[][2] = {
        {"{'op':'insert','after':'Hirer','markdown':'Sums are net.'}", "2. Sums are net."},
        {"{'op':'insert','after':'Hirer','markdown':'2. Sums are net.'}", "2. Sums are net."},
        {"{'op':'insert','after':'Hirer','markdown':'Sums are net.','like':'Fuel'}", "2. Sums are net."},
        {"{'op':'replace','block':'Hirer','markdown':'The Hirer pays monthly.\\n\\nSums are net.'}",
         "2. Sums are net."},
        {"{'op':'replace','block':'Hirer','markdown':'1. The Hirer pays monthly.\\n2. Sums are net.'}",
         "2. Sums are net."}};
    for (size_t index = 0; index < 2 * COUNT(cases); index++) {
        make_document("a.docx",
                      with_fields("<w:p>{AUTONUM} The Hirer pays weekly.</w:p><w:p>{AUTONUM} Fuel costs extra.</w:p>"));
        call("office_edit", "{'path':'a.docx','track_changes':%s,'ops':[%s]}", index % 2 ? "true" : "false",
             cases[index / 2][0]);
        edit("a.docx", "{'op':'accept_changes'},{'op':'insert','at':'end','markdown':'Signed'}");
        const Json *content = content_of("a.docx");
        assert_has(text_at(content, "blocks/0/text"), "1. The Hirer pays");
        assert_string_equal(text_at(content, "blocks/1/text"), cases[index / 2][1]);
        assert_string_equal(text_at(content, "blocks/2/text"), "3. Fuel costs extra.");
        assert_string_equal(text_at(content, "blocks/3/text"), "Signed");
    }
    make_document(
        "a.docx",
        with_fields("<w:p>{LISTNUM LegalDefault \\l 2} Price</w:p><w:p>{LISTNUM NumberDefault \\l 5} Road</w:p>"
                    "<w:p>{LISTNUM LegalDefault \\l 2} Law</w:p>"));
    edit("a.docx", "{'op':'insert','after':'Road','markdown':'(b) Rail\\n\\n1.2 Tax'}");
    assert_has(markdown_of("a.docx"), "(b) Rail");
    assert_has(markdown_of("a.docx"), "1.3. Law");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_new_clause_gets_the_field_of_its_like),
                                       CASE(a_reference_follows_a_field_amid_a_paragraph),
                                       CASE(typed_references_follow_numbers_that_fields_count),
                                       CASE(a_reference_that_is_not_sure_is_listed),
                                       CASE(a_new_heading_gets_the_field_of_its_like),
                                       CASE(a_new_heading_has_the_word_before_the_number_and_does_not_restart),
                                       CASE(a_diff_shows_the_numbers_but_not_each_renumbering)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
