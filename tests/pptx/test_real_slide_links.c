/* A PDF's links and bookmarks lead to the slides that they lead to in the deck, and its titles look as there. */
#include "pptx/deck_support.h"

/* For each page the pages that it links to, and then the page of each bookmark. */
static const char *targets_in_pdf(const char *more) {
    call("office_convert", "{'path':'a.pptx','to':'pdf','overwrite':true%s}", more);
    write_file("links.py",
               slice_of("import pypdf\n"
                        "pdf = pypdf.PdfReader('a.pdf')\n"
                        "def page(link): return pdf.get_page_number(link.get_object()['/Dest'][0].get_object()) + 1\n"
                        "print([sorted(map(page, own.get('/Annots', []))) for own in pdf.pages],\n"
                        "      [pdf.get_destination_page_number(mark) + 1 for mark in pdf.outline])\n"));
    return text_at(call("work_exec", "{'file':'python3','args':['links.py'],'inputs':['**']}"), "stdout");
}

TEST(links_follow_slides_that_are_moved_or_left_out) {
    deck("{'title':'Draft'},{'layout':'blank'},{'title':'Costs'},{'layout':'blank'}");
    edit("a.pptx", "{'op':'add_slide','at':1,'title':'Agenda','bullets':['[Draft](#2)','[Costs](#4)']},"
                   "{'op':'add_shape','slide':5,'type':'rectangle','x':0,'y':0,'link':'#3'},"
                   "{'op':'add_shape','slide':3,'type':'rectangle','x':0,'y':0,'link':'#5'},"
                   "{'op':'add_shape','slide':4,'type':'rectangle','x':0,'y':0,'link':'#1'},"
                   "{'op':'set_slide','slide':2,'hidden':true}");
    patch_part("a.pptx", "ppt/slides/slide3.xml", "hlinksldjump", "hlinkshowjump?jump=lastslide");
    assert_has(targets_in_pdf(",'hidden':true"), "[[2, 4], [], [5], [5], [3]] [1, 2, 3, 4, 5]");
    assert_has(targets_in_pdf(""), "[[3], [4], [4], [2]] [1, 2, 3, 4]");
    assert_lacks(markdown_of("a.pdf"), "Slide");
    assert_has(targets_in_pdf(",'pages':'1-2,4'"), "[[2, 3], [], [3]] [1, 2, 3]");
}

TEST(a_title_that_its_layout_lacks_has_the_masters_size) {
    deck("{'layout':'title_only','title':'Usual'},{'layout':'title_only','title':'Orphan'}");
    edit_only("a.pptx", "{'op':'set_slide','slide':2,'layout':'blank'},{'op':'edit_xml','part':'ppt/slides/slide2.xml',"
                        "'xpath':'//p:ph[@type=\\'title\\']','action':'set','attribute':'idx','value':'4294967295'}");
    call("office_convert", "{'path':'a.pptx','to':'pdf'}");
    write_file("sizes.py", slice_of("import pypdf\n"
                                    "sizes = {}\n"
                                    "def note(text, cm, tm, font, size): sizes[text.strip()] = size\n"
                                    "for page in pypdf.PdfReader('a.pdf').pages: page.extract_text(visitor_text=note)\n"
                                    "print(sizes['Usual'] == sizes['Orphan'], sizes)\n"));
    assert_has(text_at(call("work_exec", "{'file':'python3','args':['sizes.py'],'inputs':['**']}"), "stdout"), "True");
}

int main(void) {
    const struct CMUnitTest tests[] = {REAL_CASE(links_follow_slides_that_are_moved_or_left_out),
                                       REAL_CASE(a_title_that_its_layout_lacks_has_the_masters_size)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
