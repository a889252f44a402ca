/* Pictures that the sandbox prepares: SVG in all three formats, and a background that is stored on its side. */
#include "drawing/picture.h"
#include "pptx/deck_support.h"

#define SVG(content) "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 40 20'>" content "</svg>"

static const struct {
    const char *path, *place, *part;
} homes[] = {{"a.pptx", "'slide':1,'x':0,", SLIDE_1},
             {"a.docx", "", "word/document.xml"},
             {"a.xlsx", "'sheet':'Data','at':'A1',", "xl/drawings/drawing1.xml"}};

static void make_homes(void) {
    deck("{'layout':'blank'}");
    make_document("a.docx", "<w:p/>");
    make_workbook("a.xlsx", "");
}

TEST(an_svg_is_stored_with_a_png) {
    make_homes();
    write_file("p.svg", slice_of(SVG("<circle r='9'/>")));
    for (size_t index = 0; index < COUNT(homes); index++) {
        edit(homes[index].path, "{'op':'add_picture',%s'path':'p.svg'}", homes[index].place);
        assert_has(read_part(homes[index].path, homes[index].part), "svgBlip");
        assert_has(read_part(homes[index].path, homes[index].part), "cx=\"381000\" cy=\"190500\"");
        assert_has(read_part(homes[index].path, "[Content_Types].xml"), "image/png");
    }
}

TEST(an_svg_that_is_not_whole_in_itself_is_refused) {
    static const char *const cases[][2] = {
        {SVG("<image href='other.png'/>"), "other.png"}, {SVG("<script/>"), "script"}, {"<svg", "not sound"}};
    deck("{'layout':'blank'}");
    for (size_t index = 0; index < COUNT(cases); index++) {
        write_file("p.svg", slice_of(cases[index][0]));
        assert_has(text_at(fails("unsupported_format", "office_edit",
                                 "{'path':'a.pptx','ops':[{'op':'add_picture','slide':1,'path':'p.svg'}]}"),
                           "error/message"),
                   cases[index][1]);
    }
}

TEST(a_photo_stands_upright_as_a_background) {
    ImageInfo image;
    make_homes();
    write_file("make.py", slice_of("from PIL import Image\ntags = Image.Exif()\ntags[0x112] = 6\nImage.new('RGB', (40, "
                                   "20)).save('p.jpg', exif=tags)\n"));
    call("work_exec", "{'file':'python3','args':['make.py']}");
    assert_true(image_inspect(&image, read_file("p.jpg")));
    assert_int_equal(image.orientation, 6);
    edit("a.pptx", "{'op':'set_slide','slide':1,'background':{'image':'p.jpg'}}");
    assert_has(read_part("a.pptx", SLIDE_1), "<a:srcRect t=");
}

TEST(with_no_sandbox_an_svg_is_refused) {
    deck("{'layout':'blank'}");
    write_file("p.svg", slice_of(SVG("")));
    fails("sandbox_unavailable", "office_edit",
          "{'path':'a.pptx','ops':[{'op':'add_picture','slide':1,'path':'p.svg'}]}");
}

TEST(a_wingdings_tick_is_no_letter_in_a_pdf) {
    deck("{'title':'Audit','bullets':[{'text':'ü','font':'Wingdings'}]}");
    call("office_convert", "{'path':'a.pptx','to':'pdf'}");
    assert_has(markdown_of("a.pdf"), "✓");
    assert_lacks(markdown_of("a.pdf"), "ü");
}

TEST(a_power_stays_one_in_text_and_on_a_web_page) {
    deck("{'title':'Offer','bullets':['10<sup>6</sup> units','~~9~~ 8']}");
    call("office_convert", "{'path':'a.pptx','to':'txt'}");
    call("office_convert", "{'path':'a.pptx','to':'html'}");
    assert_has(slice_copy(fixture.ctx, read_file("a.txt")), "10⁶ units");
    assert_has(slice_copy(fixture.ctx, read_file("a.txt")), "9̶");
    assert_has(slice_copy(fixture.ctx, read_file("a.html")), "10⁶ units");
}

TEST(a_web_page_counts_the_design_and_the_controls_that_it_lacks) {
    deck("{'title':'A','bullets':['a']},{'title':'B','bullets':['b']}");
    write_png("p.png", 40, 40);
    edit_only("a.pptx", "{'op':'add_picture','master':1,'path':'p.png','alt':'Logo','x':900,'y':5,'width':30},"
                        "{'op':'add_shape','master':1,'text':'Draft','x':800,'y':5},"
                        "{'op':'set_slide','master':1,'background':{'image':'p.png'}}");
    add_part("a.pptx", SLIDE_1, "rId90", "control", "ppt/activeX/activeX1.xml",
             "<ax:ocx "
             "ax:classid='{8BD21D40-EC42-11CE-9E0D-00AA006002F3}' ax:persistence='persistPropertyBag'/>");
    patch_part("a.pptx", SLIDE_1, "</p:spTree>",
               "</p:spTree><p:controls><p:control name='Agree' r:id='rId90'/></p:controls>");
    assert_has(markdown_of("a.pptx"), "ActiveX check box: Agree");
    assert_json(content_of("a.pptx"), "slides/0/controls", "[{'name':'Agree','kind':'check box'}]");
    assert_json(call("office_convert", "{'path':'a.pptx','to':'html'}"), "left_out",
                "{'backgrounds':1,'artwork':2,'controls':1}");
}

int main(void) {
    const struct CMUnitTest tests[] = {REAL_CASE(a_power_stays_one_in_text_and_on_a_web_page),
                                       REAL_CASE(a_wingdings_tick_is_no_letter_in_a_pdf),
                                       REAL_CASE(an_svg_is_stored_with_a_png),
                                       REAL_CASE(an_svg_that_is_not_whole_in_itself_is_refused),
                                       REAL_CASE(a_photo_stands_upright_as_a_background),
                                       CASE(with_no_sandbox_an_svg_is_refused),
                                       REAL_CASE(a_web_page_counts_the_design_and_the_controls_that_it_lacks)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
