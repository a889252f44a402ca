/* Colours and animations keep their meaning when the words change. */
#include "deck_support.h"

/* The XML of the cell, or the effect, in which a text first stands. */
static const char *around(const char *xml, const char *text, const char *opening, const char *closing) {
    const char *found = strstr(xml, text), *start = found;
    assert_non_null(found);
    while (!text_starts(start, opening))
        start--;
    return slice_copy(fixture.ctx, (Slice){start, (size_t)(strstr(found, closing) - start)});
}

static const char *cell_with(const char *text) {
    return around(read_part("a.pptx", SLIDE_1), text_format(fixture.ctx, ">%s<", text), "<a:tc>", "</a:tc>");
}

#define TRACKER                                                                                               \
    "[['Project','Status','Change'],['A',{'text':'Good','fill':'#00B050'},{'text':'+5%','color':'#008000'}]," \
    "['B',{'text':'Late','fill':'#FF0000','color':'#FEFEFE'},{'text':'-8%','color':'#C00000'}]]"
#define NEXT_WEEK "[['Project','Status','Change'],['A','Late','-1%'],['B','Good','+1%'],['C','Paused','+2%']]"

TEST(a_status_has_its_own_colours_in_new_rows) {
    deck("{'table':" TRACKER "}");
    edit("a.pptx", "{'op':'set_table','slide':1,'rows':%s}", NEXT_WEEK);
    assert_has(cell_with("Late"), "FF0000");
    assert_has(cell_with("Late"), "FEFEFE");
    assert_has(cell_with("Good"), "00B050");
    assert_lacks(cell_with("Good"), "FEFEFE");
    assert_lacks(cell_with("Paused"), "00B050");
    assert_lacks(cell_with("Paused"), "FF0000");
}

TEST(a_status_and_a_sign_have_their_colours_in_single_cells) {
    deck("{'table':" TRACKER "}");
    edit("a.pptx", "{'op':'set_table','slide':1,'cells':{'B2':'Late','B3':'Good','C3':'+9%%'}}");
    assert_has(cell_with("Late"), "FF0000");
    assert_has(cell_with("Good"), "00B050");
    assert_has(cell_with("+9%"), "008000");
    edit("a.pptx", "{'op':'set_table','slide':1,'cells':{'B2':{'text':'Done','fill':'#0000FF'}}}");
    assert_has(cell_with("Done"), "0000FF");
}

TEST(a_highlight_stays_when_its_words_change) {
    deck("{'table':[['Plan','Support'],['A',{'text':'Emial','fill':'#FFFF00'}],['B','Phone']]}");
    edit("a.pptx", "{'op':'set_table','slide':1,'cells':{'B2':'Email'}}");
    assert_has(cell_with("Email"), "FFFF00");
}

#define CELL(look, text) "<w:tc><w:tcPr>" look "</w:tcPr><w:p><w:r><w:t>" text "</w:t></w:r></w:p></w:tc>"
#define SHADE(fill) "<w:shd w:val='clear' w:fill='" fill "'/>"

TEST(a_status_has_its_own_shade_in_a_document) {
    make_document("a.docx",
                  "<w:tbl><w:tblPr/><w:tblGrid><w:gridCol w:w='2000'/><w:gridCol w:w='2000'/></w:tblGrid>"
                  "<w:tr>" CELL("", "Project")
                      CELL("", "Status") "</w:tr>"
                                         "<w:tr>" CELL("", "A")
                                             CELL(SHADE("00B050"), "Good") "</w:tr>"
                                                                           "<w:tr>" CELL("", "B")
                                                                               CELL(SHADE("FF0000"),
                                                                                    "Late") "</w:tr></w:tbl><w:p/>");
    edit("a.docx", "{'op':'set_table','table':'Project','rows':[['Project','Status'],['A','Late'],['B','Done']]}");
    const char *xml = read_part("a.docx", "word/document.xml");
    assert_has(around(xml, ">Late<", "<w:tc>", "</w:tc>"), "FF0000");
    assert_lacks(around(xml, ">Done<", "<w:tc>", "</w:tc>"), "w:shd");
}

/* Each effect as the first letter of how it starts, and its paragraph. */
static const char *cues(void) {
    BUFFER(all, fixture.ctx);
    for (const char *at = read_part("a.pptx", SLIDE_1); (at = strstr(at, "presetClass")); at++)
        buffer_format(&all, "%c%c ", strstr(at, "nodeType=")[strlen("nodeType='")],
                      strstr(at, "pRg st=")[strlen("pRg st='")]);
    return buffer_keep(&all, fixture.ctx);
}

TEST(new_paragraphs_come_in_as_their_neighbours_do) {
    deck("{'title':'T','bullets':['One',['Uno'],'Two']}");
    edit("a.pptx", "{'op':'animate','slide':1,'shape':'body','effect':'fade','by':'paragraph'},"
                   "{'op':'animate','slide':1,'shape':'body','effect':'fade_out','by':'paragraph'},"
                   "{'op':'set_text','slide':1,'shape':'body','text':['Zero','One',['Uno'],'Two',['Dos'],'Three']}");
    assert_string_equal(cues(), "c0 c1 w2 c3 w4 c5 c0 c1 w2 c3 w4 c5 ");
    assert_int_equal(occurrences(read_part("a.pptx", SLIDE_1), "delay=\"indefinite\""), 8);
}

TEST(reordered_paragraphs_come_in_their_new_order) {
    deck("{'title':'T','bullets':['One','Two','Three']}");
    edit("a.pptx", "{'op':'animate','slide':1,'shape':'body','effect':'fade','by':'paragraph'},"
                   "{'op':'set_text','slide':1,'shape':'body','markdown':'- Three\\n- One\\n- Two'}");
    assert_string_equal(cues(), "c0 c1 c2 ");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_status_has_its_own_colours_in_new_rows),
                                       CASE(a_status_and_a_sign_have_their_colours_in_single_cells),
                                       CASE(a_highlight_stays_when_its_words_change),
                                       CASE(a_status_has_its_own_shade_in_a_document),
                                       CASE(new_paragraphs_come_in_as_their_neighbours_do),
                                       CASE(reordered_paragraphs_come_in_their_new_order)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
