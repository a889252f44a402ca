/* What `from` makes of a sheet, new rows for tables, and refresh_data. */
#include "charts/chart_support.h"

#define FROM "'from':{'path':'b.xlsx'}"
#define REFRESH "{'op':'refresh_data'}"
#define SALES "[['Region','Sales'],['North',30],['South',10],['Total',{'formula':'SUM(B2:B3)'}]]"
#define MORE_SALES \
    "[['Title'],[],['Region','Sales'],['West',7],['North',35],['South',12],['Total',{'formula':'SUM(B4:B6)'}]]"

static void document(const char *markdown, const char *ops) {
    call("office_generate", "{'path':'a.docx','overwrite':true,'markdown':'%s','ops':[%s]}", markdown, ops);
}

/* Less the note that any file with links has. */
static const char *findings(const char *path) {
    Json *kept = json_new_array(fixture.ctx);
    EACH_JSON (finding, at(call("office_check", "{'path':'%s'}", path), "findings"))
        if (!text_in(text_at(finding, "code"), "data_link half_empty"))
            json_add(kept, NULL, json_copy(fixture.ctx, finding));
    return json_print(fixture.ctx, kept);
}

TEST(a_chart_finds_its_header_and_leaves_out_totals) {
    static const char *const cases[][2] = {
        {"[['Sales'],['By:','Ann'],[],['R',2025,2026],['N',1,2],['S',3,4],[],['Source: us']]",
         "||N|S|\n|-|-|-|\n|2025|1|3|\n|2026|2|4|\n"},
        {"[[null,'V'],['N',1],['S',3],['Grand total',4]]", "||N|S|\n|-|-|-|\n|V|1|3|\n"},
        {"[['R','V'],['a',1],['b',2],['Both',{'formula':'SUM(B2:B3)'}],['TotalEnergies',3]]", "||a|b|TotalEnergies|\n"},
        {"[['R','V'],['a',1],['b',2],['Both',{'formula':'B2+B3'}],['c',3]]", "||a|b|c|\n"},
        {"[['R','V'],['Total sales',5],['Total costs',3]]", "|V|5|3|\n"},
        {"[['R','A','B','Total'],['N',1,2,3],['S',3,4,7]]", "|A|1|3|\n|B|2|4|\n\n"},
        {"[['R','Orders','Total'],['N',1,20],['S',3,40]]", "|Total|20|40|\n"},
        {"[['Y','H','V'],[2031,'H1',1],[null,'H2',2]]", "||2031 / H1|2031 / H2|\n"},
        {"[['Day','V'],[{'value':'2026-03-01','type':'date'},1]]", "||2026-03-01|\n"}};
    for (size_t index = 0; index < COUNT(cases); index++) {
        book("b.xlsx", cases[index][0], "");
        deck("{'chart':{" FROM "}}");
        assert_has(markdown_of("a.pptx"), cases[index][1]);
    }
    book("b.xlsx", SALES, "");
    deck("{'chart':{'from':{'path':'b.xlsx','range':'A1:B4'}}}");
    assert_json(first_chart(), "categories", "['North','South','Total']");
}

TEST(a_table_keeps_merges_and_emphasis_and_red_follows_the_sign) {
    book("b.xlsx", "[['Line','2026'],[null,'H1','H2'],['Goods',7,-2],['Sum',7,1]]",
         "{'op':'merge_cells','range':'B1:C1'},{'op':'format_cells','range':'A4:C4','bold':true},{'op':'format_cells','"
         "range':'A3',"
         "'indent':1},{'op':'format_cells','range':'B3:C4','number_format':'0;[Red]-0'}");
    deck("{'table':{" FROM "}}");
    document("Text", "{'op':'add_table'," FROM "}");
    assert_has(markdown_of("a.pptx"), "|Line|2026|<|");
    assert_has(markdown_of("a.docx"), "|**Sum**|**7**|**1**|");
    assert_has(between(read_part("a.pptx", SLIDE_1), ">7<", ">-2<"), "C00000");
    assert_has(between(read_part("a.pptx", SLIDE_1), ">H2<", ">Goods<"), "marL=\"177800\"");
    assert_has(between(read_part("a.docx", "word/document.xml"), ">H2<", ">Goods<"), "<w:ind ");
    assert_int_equal(occurrences(read_part("a.docx", "word/document.xml"), "<w:tblHeader"), 2);
    edit("b.xlsx", "{'op':'set_cells','cells':{'C3':2}}");
    edit("a.pptx", REFRESH);
    edit("a.docx", REFRESH);
    assert_lacks(read_part("a.pptx", SLIDE_1), "C00000");
    assert_lacks(read_part("a.docx", "word/document.xml"), "C00000");
}

TEST(rows_and_columns_keep_their_looks_by_name) {
    deck("{'table':[['L','A','B'],[{'text':'Ours','fill':'#ABCDEF'},1,{'text':2,'color':'#123456'}],['x',1,2],['y',1,2]"
         "]}");
    edit("a.pptx", "{'op':'set_table','slide':1,'rows':[['L','B','A'],['new',0,0],['y',0,0],['Ours',77,88]]}");
    const char *xml = read_part("a.pptx", SLIDE_1);
    assert_int_equal(occurrences(xml, "ABCDEF"), 1);
    assert_has(between(xml, ">Ours<", ">77<"), "ABCDEF");
    assert_has(between(xml, ">Ours<", ">77<"), "123456");
    document("|L|A|\\n|-|-|\\n|x|1|\\n|**Sum**|**1**|\\n|y|2|",
             "{'op':'set_table','table':'Sum','rows':[['L','A'],['y',3],['x',1],['z',2],['Sum',6]]}");
    assert_has(markdown_of("a.docx"), "|y|3|\n|x|1|\n|z|2|\n|**Sum**|**6**|");
}

static const char *many_rows(int count) {
    BUFFER(rows, fixture.ctx);
    buffer_add(&rows, "[['Name','V']");
    for (int index = 0; index < count; index++)
        buffer_format(&rows, ",['row %c%c',%d]", 'a' + index / 26, 'a' + index % 26, index);
    buffer_put(&rows, ']');
    return buffer_keep(&rows, fixture.ctx);
}

TEST(a_table_that_grows_is_refitted_or_continued_and_comes_back) {
    static const int sizes[][2] = {{12, 2}, {30, 4}, {29, 4}, {2, 2}};
    book("b.xlsx", many_rows(3), "");
    deck("{'title':'T','table':{" FROM "}},{'title':'Last'}");
    for (size_t index = 0; index < COUNT(sizes); index++) {
        book("b.xlsx", many_rows(sizes[index][0]), "");
        edit("a.pptx", REFRESH);
        assert_int_equal(json_count(at(content_of("a.pptx"), "slides")), sizes[index][1]);
        assert_int_equal(occurrences(markdown_of("a.pptx"), "|row "), sizes[index][0]);
        assert_int_equal(occurrences(markdown_of("a.pptx"), "|Name|"), sizes[index][1] - 1);
        assert_string_equal(findings("a.pptx"), "[]");
    }
}

TEST(a_figure_that_grows_is_not_broken) {
    book("b.xlsx", "[['Name','V'],['a',1]]", "{'op':'format_cells','range':'B2','number_format':'#,##0'}");
    deck("{'table':{" FROM ",'column_widths':['92%','8%']}},{'numbers':[{'from':{'path':'b.xlsx','range':'B2'}},{'"
         "value':1},{'value':2}]}");
    assert_has(read_part("a.pptx", SLIDE_1), "<a:gridCol w=\"877824\"");
    edit("b.xlsx", "{'op':'set_cells','cells':{'B2':1234567890123}}");
    assert_string_equal(warnings_of(edit("a.pptx", REFRESH)), "");
    assert_lacks(read_part("a.pptx", SLIDE_1), "<a:gridCol w=\"877824\"");
    assert_int_equal(occurrences(markdown_of("a.pptx"), "1,234,567,890,123"), 2);
}

TEST(ranges_follow_their_table_and_cells_their_row) {
    book("b.xlsx", SALES, "");
    deck("{'chart':{'from':{'path':'b.xlsx','range':'A1:B3'}}},{'numbers':[{'from':{'path':'b.xlsx','range':'B4'}},{'"
         "from':{'path':"
         "'b.xlsx','range':'B2'}}]},{'table':{'from':{'path':'b.xlsx','range':'A1:B4'}}},{'table':{'from':{'path':'b."
         "xlsx','range':'A1:B2'}}}");
    book("b.xlsx", MORE_SALES, "");
    assert_has(findings("a.pptx"), "B7 shows 40, but b.xlsx has 54");
    const Json *change = at(edit("a.pptx", REFRESH), "changes/0");
    assert_json(change, "changed/0/figures/1", "{'name':'North, Sales','old':30,'new':35}");
    assert_json(change, "changed/2/figures/0", "{'name':'B5','old':'30','new':'35'}");
    assert_json(first_chart(), "categories", "['West','North','South']");
    assert_has(markdown_of("a.pptx"), "|South|12|\n|Total|54|");
    assert_int_equal(occurrences(markdown_of("a.pptx"), "|North|35|"), 1);
    assert_json(edit("a.pptx", REFRESH), "changes/0/figures", "0");
    book("b.xlsx", "[['Title'],[],['Region','Sales'],['West',7],['South',12],['Total',19]]", "");
    assert_has(text_at(fails("not_found", "office_edit", "{'path':'a.pptx','ops':[" REFRESH "]}"), "error/message"),
               "is gone");
}

#define TWO_TABLES(more) "[['Europe'],['Item','V'],['e',1]," more "[],['Asia'],['Item','V'],['a',100]]"
#define SECTIONS(more) "[['Item','V'],['Europe']," more "['Sales',1],['Cost',2],['Asia'],['Sales',100],['Cost',200]]"
#define FILLER "['p',5],['q',6],['r',7],['s',8],['t',9],"

/* Links a range of one sheet and refreshes it from another. */
static Json *refreshed(const char *before, const char *after, const char *range) {
    book("b.xlsx", before, "");
    deck(quoted(strchr(range, ':') ? "{'table':{'from':{'path':'b.xlsx','range':'%s'}}}"
                                   : "{'numbers':[{'from':{'path':'b.xlsx','range':'%s'}}]}",
                range));
    book("b.xlsx", after, "");
    return attempt("office_edit", "{'path':'a.pptx','ops':[" REFRESH "]}");
}

TEST(a_link_never_passes_to_other_cells) {
    static const char *const found[][4] = {
        {TWO_TABLES(""), TWO_TABLES(FILLER), "A6:B7", "|Item|V|\n|-|-|\n|a|100|\n\n"},
        {SECTIONS(""), SECTIONS(FILLER), "B6", "100"},
        {SECTIONS(""), SECTIONS(FILLER), "A5:B7", "|Asia||\n|-|-|\n|Sales|100|\n|Cost|200|"},
        {SECTIONS(""), SECTIONS(FILLER), "A2:B4", "|t|9|\n|Sales|1|\n|Cost|2|\n\n"},
        {"[[null,'2025',null,'2026'],['R','A','B','A','B'],['N',1,2,3,4]]",
         "[[null,'2024',null,'2025',null,'2026'],['R','A','B','A','B','A','B'],['N',8,9,1,2,333,4]]", "D3", "333"},
        {"[['R','State','V'],['N','Red',1],['S','Green',2]]", "[['R','State','V'],['N','Green',111],['S','Red',2]]",
         "C2", "111"},
        {"[['R','V'],['a',1],['b',2],[null,{'formula':'SUM(B2:B3)'}]]",
         "[['R','V'],['a',1],['b',2],['c',500],[null,{'formula':'SUM(B2:B4)'}]]", "B4", "503"},
        {"[['R','Oct 2025','Oct 2026'],['Sales Oct',1,2]]",
         "[['R','Nov 2025','Nov 2026'],['New',0,0],['Sales Nov',3,444]]", "C2", "444"},
        {"[['R','V'],['N',1]]", "[[null,null,'R','V'],[null,null,'N',555]]", "B2", "555"},
        {"[['R','Act','Plan','Gap'],['a',1,2,3]]", "[['R','Past','Act','Plan','Gap'],['a',9,1,2,3]]", "A1:C2",
         "|a|9|1|2|\n"},
        {"[['R','V'],['a',1],['Margin',3],['c',4]]", "[['R','V'],['a',1],['z',7],['Margin',3],['c',4]]", "A1:B3",
         "|z|7|\n|Margin|3|\n\n"},
        {"[['R','V'],['a',9],['b',8],['c',4]]", "[['R','V'],['z',10],['a',9],['b',8],['c',4]]", "A1:B3",
         "|z|10|\n|a|9|\n\n"},
        {"[['Sales',1],['Cost',2]]", "[['Title'],[],['Cost',20],['Sales',10]]", "A1:B2",
         "|Cost|20|\n|-|-|\n|Sales|10|"}};
    static const char *const gone[][3] = {
        {SECTIONS(""), "[['Item','V'],['Europe'],['Sales',1],['Cost',2]]", "B6"},
        {TWO_TABLES(""), "[['Europe'],['Item','V'],['e',1]]", "A6:B7"},
        {"[['R','V'],['Sales',1],['Profit',2],['Tax',3]]",
         "[['R','V'],['Sales',1],['Rebates',9],['Margin',2],['Tax',3]]", "B3"},
        {"[['R','Aug','Sep','Oct'],['N',1,2,3]]", "[['R','Oct','Nov','Dec'],['N',3,4,5]]", "B2"}};
    for (size_t index = 0; index < COUNT(found); index++) {
        assert_json(refreshed(found[index][0], found[index][1], found[index][2]), "ok", "true");
        assert_has(markdown_of("a.pptx"), found[index][3]);
    }
    for (size_t index = 0; index < COUNT(gone); index++)
        assert_has(text_at(refreshed(gone[index][0], gone[index][1], gone[index][2]), "error/message"),
                   "that held the");
}

TEST(figures_stored_as_text_are_not_left_out_of_a_chart) {
    static const char *const sheets[] = {"[['R','V'],['a','1,200'],['b',2]]", "[['R','V','W'],['a',1,'3']]"};
    for (size_t index = 0; index < COUNT(sheets); index++) {
        book("b.xlsx", sheets[index], "");
        assert_has(
            text_at(fails("invalid_argument", "office_generate", "{'path':'a.pptx','slides':[{'chart':{" FROM "}}]}"),
                    "error/message"),
            "stored as text");
    }
}

TEST(a_tracked_refresh_inserts_and_deletes_columns) {
    static const char *const cases[][2] = {
        {"[['R','A','New','B','C'],['N',1,7,2,3],['W',4,5,6,8]]",
         "|R|A|New|B|C|\n|-|-|-|-|-|\n|N|1|7|2|3|\n|W|4|5|6|8|\n"},
        {"[['R','C','A'],['S',6,4]]", "|R|C|A|\n|-|-|-|\n|S|6|4|\n"},
        {"[['R','B','C','D','E'],['W',2,3,0,9]]", "|R|B|C|D|E|\n|-|-|-|-|-|\n|W|2|3|0|9|\n"}};
    for (size_t index = 0; index < COUNT(cases); index++) {
        book("b.xlsx", "[['R','A','B','C'],['N',1,2,3],['S',4,5,6]]", "");
        document("Text", "{'op':'add_table'," FROM "}");
        book("b.xlsx", cases[index][0], "");
        call("office_edit", "{'path':'a.docx','track_changes':true,'ops':[" REFRESH "]}");
        call("office_edit", "{'path':'a.docx','out':'old.docx','overwrite':true,'ops':[{'op':'reject_changes'}]}");
        assert_has(markdown_of("old.docx"), "|R|A|B|C|\n|-|-|-|-|\n|N|1|2|3|\n|S|4|5|6|\n");
        assert_int_equal(occurrences(read_part("old.docx", "word/document.xml"), "<w:gridCol "), 4);
        assert_has(findings("old.docx"), "stale_figure");
        edit("a.docx", "{'op':'accept_changes'}");
        assert_has(markdown_of("a.docx"), cases[index][1]);
        assert_json(edit("a.docx", REFRESH), "changes/0/figures", "0");
    }
}

TEST(a_tracked_refresh_does_not_pass_over_a_charts_title) {
    book("b.xlsx", "[['month','May']]", "");
    document("{{month}}",
             "{'op':'add_chart','title':'In {{month}}','categories':['a'],'series':[{'values':[1]}]},{'op':'fill'," FROM
             "}");
    call("office_edit", "{'path':'a.docx','track_changes':true,'ops':[" REFRESH "]}");
    book("b.xlsx", "[['month','June']]", "");
    fails("refused", "office_edit", "{'path':'a.docx','track_changes':true,'ops':[" REFRESH "]}");
    edit("a.docx", REFRESH);
    assert_has(markdown_of("a.docx"), "In June");
}

TEST(figures_in_a_text_are_found_again_after_it_was_edited) {
    book("b.xlsx", "[['a',5],['b',5],['gone',777]]", "");
    document("Of 5 shops, **{{a}}** grew and {{b}} shrank.\\n\\nAlso {{gone}} more, says {{who}}.",
             "{'op':'fill','values':{'who':'Ann'}," FROM "}");
    edit("a.docx", "{'op':'replace_text','find':'Of 5 shops','with':'Among all 5 of "
                   "them'},{'op':'replace_text','find':'Also 777 more, says','with':'Says'}");
    assert_lacks(all_parts("a.docx"), ">777");
    book("b.xlsx", "[['b',1],['a',12],['gone',8],['who','Bo']]", "");
    assert_int_equal(json_count(at(call("office_edit", "{'path':'a.docx','track_changes':true,'ops':[" REFRESH "]}"),
                                   "changes/0/unlinked")),
                     1);
    edit("a.docx", "{'op':'accept_changes'}");
    assert_has(markdown_of("a.docx"), "Among all 5 of them, **12** grew and 1 shrank.");
    assert_has(markdown_of("a.docx"), "Says Ann.");
    edit("a.docx", "{'op':'replace_text','find':'12','with':'13'}");
    assert_has(findings("a.docx"), "a shows 13, but b.xlsx has 12");
}

TEST(a_filled_list_grows_and_shrinks) {
    book("b.xlsx", many_rows(2), "");
    deck("{'bullets':['{{all.Name}}: {{all.V}}','End']}");
    edit("a.pptx", "{'op':'fill','from':{'path':'b.xlsx','as':'all'}}");
    for (int count = 4; count > 0; count -= 3) {
        book("b.xlsx", many_rows(count), "");
        edit("a.pptx", REFRESH);
        assert_int_equal(occurrences(markdown_of("a.pptx"), "- row "), count);
    }
    assert_has(markdown_of("a.pptx"), "- row aa: 0\n- End");
}

TEST(paths_are_relative_and_sources_move_them) {
    book("data/b.xlsx", SALES, "");
    book("data/next.xlsx", MORE_SALES, "");
    deck("{'chart':{'from':{'path':'data/b.xlsx'}}}");
    call("office_edit", "{'path':'a.pptx','out':'out/x/c.pptx','ops':[{'op':'duplicate_slide','slide':1}]}");
    assert_has(read_part("out/x/c.pptx", SLIDE_1), "\"../../data/b.xlsx\"");
    fails("not_found", "office_edit",
          "{'path':'a.pptx','ops':[{'op':'refresh_data','sources':{'other.xlsx':'data/next.xlsx'}}]}");
    edit("out/x/c.pptx", "{'op':'refresh_data','sources':{'data/b.xlsx':'data/next.xlsx'}}");
    assert_int_equal(occurrences(markdown_of("out/x/c.pptx"), "|Sales|7|35|12|"), 2);
    edit("a.pptx", "{'op':'copy_slides','from':'out/x/c.pptx'}");
    assert_json(edit("a.pptx", "{'op':'refresh_data','check':true}"), "changes/0/sources",
                "['data/b.xlsx','data/next.xlsx']");
    patch_part("a.pptx", SLIDE_1, "data/b.xlsx", "../b.xlsx");
    assert_false(json_boolean(attempt("office_edit", "{'path':'a.pptx','ops':[" REFRESH "]}"), "ok", true));
    assert_has(findings("a.pptx"), "source_unread");
    patch_part("a.pptx", SLIDE_1, "'version':1", "'version':2");
    fails("unsupported_format", "office_edit", "{'path':'a.pptx','ops':[" REFRESH "]}");
}

TEST(an_appended_document_brings_its_links) {
    book("b.xlsx", SALES, "");
    document("{{North}} sold", "{'op':'fill'," FROM "},{'op':'add_table'," FROM "}");
    call("office_edit", "{'path':'a.docx','out':'out/c.docx','ops':[{'op':'append_document','path':'a.docx'}]}");
    book("b.xlsx", MORE_SALES, "");
    edit("out/c.docx", REFRESH);
    assert_int_equal(occurrences(markdown_of("out/c.docx"), "35 sold"), 2);
    assert_int_equal(occurrences(markdown_of("out/c.docx"), "|West|7|"), 2);
}

TEST(a_waterfall_stands_the_totals_of_its_sheet_on_zero) {
    book("b.xlsx", "[['','P'],['Open',10],['Up',5],['Close',{'formula':'SUM(B2:B3)'}]]", "");
    deck("{'chart':{'type':'waterfall'," FROM "}}");
    book("b.xlsx", "[['','P'],['Open',10],['Up',5],['Half',{'formula':'SUM(B2:B3)'}],['Down',-1],['Close',14]]", "");
    edit("a.pptx", REFRESH);
    assert_json(first_chart(), "totals", "['Open','Half','Close']");
    assert_string_equal(findings("a.pptx"), "[]");
}

TEST(links_go_with_scrub_with_typed_data_and_with_what_had_them) {
    book("b.xlsx", SALES, "");
    deck("{'title':'{{North}}','chart':{" FROM "},'table':{" FROM "}}");
    edit("a.pptx", "{'op':'fill'," FROM "},{'op':'set_chart_data','slide':1,'series':[{'values':[1,2]}]}");
    assert_json(edit("a.pptx", "{'op':'scrub'}"), "changes/0/removed/data_links", "2");
    assert_lacks(all_parts("a.pptx"), "b.xlsx");
    document("{{North}}", "{'op':'fill'," FROM "},{'op':'add_table'," FROM "},{'op':'add_chart'," FROM "}");
    assert_json(edit("a.docx", "{'op':'scrub'}"), "changes/0/removed/data_links", "3");
    assert_lacks(all_parts("a.docx"), "b.xlsx");
    assert_lacks(all_parts("a.docx"), "QuireLink");
    fails("not_found", "office_edit", "{'path':'a.docx','ops':[" REFRESH "]}");
    document("Text", "{'op':'add_table'," FROM "}");
    edit("a.docx", "{'op':'delete_rows','table':'North','at':1,'count':4}");
    assert_lacks(all_parts("a.docx"), "b.xlsx");
}

TEST(a_refresh_does_not_undo_rows_and_columns_changed_on_the_slide) {
    static const char *const changes[] = {"'insert_columns':{},'cells':{'C2':'Strike'}", "'delete_rows':{'at':3}"};
    for (size_t index = 0; index < COUNT(changes); index++) {
        book("b.xlsx", SALES, "");
        deck("{'table':{" FROM "}}");
        edit("a.pptx", "{'op':'set_table','slide':1,%s}", changes[index]);
        fails("refused", "office_edit", "{'path':'a.pptx','ops':[" REFRESH "]}");
        edit("a.pptx", "{'op':'set_table','slide':1," FROM "}");
        book("b.xlsx", MORE_SALES, "");
        edit("a.pptx", REFRESH);
        edit("b.xlsx", "{'op':'set_cells','cells':{'B4':8}}");
        edit("a.pptx", REFRESH);
        assert_has(markdown_of("a.pptx"), "|West|8|\n|North|35|\n|South|12|");
    }
}

TEST(a_row_below_a_merged_heading_looks_like_the_body) {
    deck("{'table':[['L','A'],['',{'text':'Unit','fill':'#ABCDEF'}],['x',{'text':1,'fill':'#123456'}]]}");
    edit("a.pptx",
         "{'op':'set_table','slide':1,'merge':['A1:A2']},{'op':'set_table','slide':1,'insert_rows':{'at':3}}");
    assert_int_equal(occurrences(read_part("a.pptx", SLIDE_1), "ABCDEF"), 1);
    assert_int_equal(occurrences(read_part("a.pptx", SLIDE_1), "123456"), 2);
}

TEST(a_refresh_does_not_undo_rows_changed_in_the_document) {
    book("b.xlsx", SALES, "");
    call("office_generate", "{'path':'a.docx','markdown':'Sales','ops':[{'op':'add_table','at':'end'," FROM "}]}");
    book("b.xlsx", MORE_SALES, "");
    call("office_edit", "{'path':'a.docx','track_changes':true,'ops':[" REFRESH "]}");
    edit("a.docx", "{'op':'reject_changes'}," REFRESH);
    assert_has(markdown_of("a.docx"), "|West|");
    edit("a.docx", "{'op':'insert_rows','table':'West','rows':[['Own','1']]}");
    fails("refused", "office_edit", "{'path':'a.docx','ops':[" REFRESH "]}");
}

TEST(a_table_with_no_header_reports_only_the_figures_that_changed) {
    book("b.xlsx", "[['Ann',1,2],['Bob',3,4],['Cy',5,6]]", "");
    deck("{'table':{'header':false,'from':{'path':'b.xlsx','range':'A1:C3'}}}");
    document("Text", "{'op':'add_table','header':false,'from':{'path':'b.xlsx','range':'A1:C3'}}");
    edit("b.xlsx", "{'op':'set_cells','rows':[['Cy',5,9],['Ann',1,2],['Bob',3,4]]}");
    for (const char *const *path = (const char *[]){"a.docx", "a.pptx", NULL}; *path; path++) {
        assert_json(edit(*path, REFRESH), "changes/0/changed/0/figures", "[{'name':'Cy','old':'6','new':'9'}]");
        assert_has(markdown_of(*path), "|Ann|1|2|\n|Bob|3|4|");
    }
}

TEST(a_refresh_does_not_undo_words_that_were_redacted_or_changed) {
    static const char *const changes[] = {"{'op':'redact','find':['North'],'with':'Area A'}",
                                          "{'op':'replace_text','find':'North','with':'Area A'}"};
    static const char *const paths[] = {"a.pptx", "a.docx"};
    for (size_t index = 0; index < 8; index++) {
        const char *path = paths[index % 2], *kind = index / 4 ? "chart" : "table";
        book("b.xlsx", SALES, "");
        deck(text_format(fixture.ctx, "{'%s':{" FROM "}}", kind));
        document("Text", text_format(fixture.ctx, "{'op':'add_%s'," FROM "}", kind));
        book("b.xlsx", MORE_SALES, "");
        edit(path, REFRESH);
        edit(path, "%s", changes[index / 2 % 2]);
        edit("b.xlsx", "{'op':'set_cells','cells':{'B5':36}}");
        assert_has(text_at(fails("refused", "office_edit", "{'path':'%s','ops':[" REFRESH "]}", path), "error/message"),
                   "which a refresh would undo: the workbook lacks \"Area A\"");
        assert_has(findings(path), "change the words afterwards");
        edit("b.xlsx", "{'op':'set_cells','cells':{'A5':'Area A'}}");
        edit(path, REFRESH);
        assert_has(markdown_of(path), "36");
        edit("b.xlsx", "{'op':'set_cells','cells':{'A5':'Arctic'}}");
        edit(path, REFRESH);
        assert_has(markdown_of(path), "|Arctic|");
    }
    deck("{'table':{" FROM "}}");
    edit("a.pptx", "{'op':'set_table','slide':1,'cells':{'B2':'8'}}," REFRESH);
    assert_has(markdown_of("a.pptx"), "|West|7|");
    edit("a.pptx", "{'op':'set_table','slide':1,'cells':{'B2':'withheld'}}");
    fails("refused", "office_edit", "{'path':'a.pptx','ops':[" REFRESH "]}");
}

TEST(red_that_is_the_only_sign_follows_the_figure) {
    static const char *const looks[] = {
        "{'op':'format_cells','range':'B2:B3','number_format':'0;[Red]0'}",
        "{'op':'format_cells','range':'B2:B3','number_format':'0;0'},"
        "{'op':'add_conditional_format','range':'B2:B3','when':'<0','format':{'color':'#FF0000'}}"};
    for (size_t index = 0; index < COUNT(looks); index++) {
        book("b.xlsx", "[['Line','Change'],['Goods',-2],['Work',7]]", looks[index]);
        deck("{'table':{" FROM "}}");
        document("Text", "{'op':'add_table'," FROM "}");
        edit("b.xlsx", "{'op':'set_cells','cells':{'B2':2,'B3':-7}}");
        edit("a.pptx", REFRESH);
        edit("a.docx", REFRESH);
        const char *parts[] = {read_part("a.pptx", SLIDE_1), read_part("a.docx", "word/document.xml")};
        for (size_t part = 0; part < COUNT(parts); part++) {
            assert_lacks(between(parts[part], ">Goods<", ">2<"), "C00000");
            assert_has(between(parts[part], ">Work<", ">7<"), "C00000");
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(red_that_is_the_only_sign_follows_the_figure),
                                       CASE(a_refresh_does_not_undo_words_that_were_redacted_or_changed),
                                       CASE(a_table_with_no_header_reports_only_the_figures_that_changed),
                                       CASE(a_refresh_does_not_undo_rows_changed_in_the_document),
                                       CASE(a_refresh_does_not_undo_rows_and_columns_changed_on_the_slide),
                                       CASE(a_row_below_a_merged_heading_looks_like_the_body),
                                       CASE(a_chart_finds_its_header_and_leaves_out_totals),
                                       CASE(a_table_keeps_merges_and_emphasis_and_red_follows_the_sign),
                                       CASE(rows_and_columns_keep_their_looks_by_name),
                                       CASE(a_table_that_grows_is_refitted_or_continued_and_comes_back),
                                       CASE(a_figure_that_grows_is_not_broken),
                                       CASE(ranges_follow_their_table_and_cells_their_row),
                                       CASE(a_link_never_passes_to_other_cells),
                                       CASE(figures_stored_as_text_are_not_left_out_of_a_chart),
                                       CASE(a_tracked_refresh_inserts_and_deletes_columns),
                                       CASE(a_tracked_refresh_does_not_pass_over_a_charts_title),
                                       CASE(figures_in_a_text_are_found_again_after_it_was_edited),
                                       CASE(a_filled_list_grows_and_shrinks),
                                       CASE(paths_are_relative_and_sources_move_them),
                                       CASE(an_appended_document_brings_its_links),
                                       CASE(a_waterfall_stands_the_totals_of_its_sheet_on_zero),
                                       CASE(links_go_with_scrub_with_typed_data_and_with_what_had_them)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
