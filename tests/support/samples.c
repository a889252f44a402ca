/* A file of each format that has a little of everything. */
#include "support/test.h"
#include "tools/tool.h"

#define CHART "'categories':['Q1','Q2'],'series':[{'name':'Sales','values':[120,135]}]"

static void make_sample_workbook(void) {
    call("office_generate",
         "{'path':'sample.xlsx','recalc':false,'sheets':[{'name':'Plan','rows':[['Region','Amount','Tax','Email'],"
         "['North',120,{'formula':'B2*0.2'},'a & b'],['South',95.5,true,{'formula':'SUM(B2:B3)+Other!A1'}]]},"
         "{'name':'Other','rows':[[1,{'formula':'SORT(Plan!B2:B3)'}]]}]}");
    call("office_edit",
         "{'path':'sample.xlsx','recalc':false,'ops':[{'op':'set_name','name':'tax_rate','refers_to':'Plan!B2'},"
         "{'op':'add_table','sheet':'Plan','range':'A1:B3','name':'Sales'},"
         "{'op':'add_pivot_table','sheet':'Plan','source':'Sales','at':'P30','rows':['Region'],'values':['Amount']},"
         "{'op':'add_chart','sheet':'Plan','type':'column','data':'A1:B3','at':'E12','title':'Sales'},"
         "{'op':'add_picture','sheet':'Plan','path':'logo.png','at':'F1'},"
         "{'op':'add_comment','sheet':'Plan','cell':'B2','text':'Signed in 2025.'},"
         "{'op':'add_link','sheet':'Plan','cell':'D2','url':'https://example.com'},"
         "{'op':'add_conditional_format','sheet':'Plan','range':'B2:B3','when':'<0','format':{'color':'#C00000'}},"
         "{'op':'add_sparklines','sheet':'Plan','range':'N2','data':'B2:C2'},"
         "{'op':'set_validation','sheet':'Plan','range':'C5:C6','list':['Open','Closed']},"
         "{'op':'format_cells','sheet':'Plan','range':'B2:B3','number_format':'#,##0.0','bold':true},"
         "{'op':'merge_cells','sheet':'Plan','range':'R22:S22'},{'op':'set_sheet','sheet':'Plan','freeze':'B2'},"
         "{'op':'set_print','sheet':'Plan','repeat_rows':'1:1','footer':'{page}'}]}");
}

static void make_sample_document(void) {
    call("office_generate",
         "{'path':'sample.docx','markdown':'# Plan\\n\\nAnchor: £1,250 for **{{client}}** in thirty (30) days.[^1]"
         "\\n\\n1. Sales rose by 5%% at our sole discretion\\n   - see [our terms](https://example.com), 7.2, [name]"
         "\\n\\n| Region | Sales | Tax |\\n|---|---|---|\\n| North | 120 | 2025 |\\n| West | 9 | 1 |\\n\\n# Risks\\n\\n"
         "Confidential Information, Secret $\\\\frac{a}{b^2}$\\n\\n![A logo](logo.png)\\n\\n# Appendix\\n\\n[^1]: "
         "Unaudited.'}");
    call(
        "office_edit",
        "{'path':'sample.docx','track_changes':true,'author':'Ann Lee','ops':[{'op':'replace_text','find':'Sales rose',"
        "'with':'They rose'},{'op':'insert','markdown':'Last words.'}]}");
    edit("sample.docx", "{'op':'add_comment','find':'sole discretion','text':'No.'},"
                        "{'op':'add_bookmark','name':'Price','find':'£1,250'},"
                        "{'op':'add_control','find':'Secret','label':'Kind'},"
                        "{'op':'add_reference','find':'see','to':'Risks'},"
                        "{'op':'add_chart','type':'column'," CHART ",'caption':'By quarter'},"
                        "{'op':'set_footer','markdown':'Page {page}'}");
}

static void make_sample_deck(void) {
    call("office_generate", "{'path':'sample.pptx','markdown':'# Review\\n\\n## Q2 for {{client}}\\n\\n- **one**\\n"
                            "  - [two](https://example.com)\\n\\n## Chart\\n\\n- a\\n\\n## Table\\n\\n- b'}");
    edit("sample.pptx", "{'op':'add_shape','slide':2,'type':'rounded_rectangle','text':'Plan','name':'Plan'},"
                        "{'op':'add_shape','slide':2,'type':'rounded_rectangle','text':'Build','name':'Build'},"
                        "{'op':'add_connector','slide':2,'from':'Plan','to':'Build'},"
                        "{'op':'add_picture','slide':2,'path':'logo.png','alt':'A logo'},"
                        "{'op':'group_shapes','slide':2,'shapes':['Plan','Build'],'name':'Steps'},"
                        "{'op':'add_comment','slide':2,'text':'Final?'},"
                        "{'op':'set_slide','slide':2,'notes':'Pause.','transition':'fade'},"
                        "{'op':'add_chart','slide':3,'type':'line'," CHART "},"
                        "{'op':'add_table','slide':4,'rows':[['Region','Sales'],['North',120]]},"
                        "{'op':'set_section','slide':3,'name':'Results'}");
}

const char *make_sample(const char *format) {
    write_png("logo.png", 4, 3);
    if (text_equal(format, "xlsx"))
        make_sample_workbook();
    else if (text_equal(format, "docx"))
        make_sample_document();
    else
        make_sample_deck();
    return text_format(fixture.ctx, "sample.%s", format);
}

static const char *replaced(Context *ctx, const char *text, const char *old, const char *new) {
    const char *found = strstr(text, old);
    return found ? text_format(ctx, "%.*s%s%s", (int)(found - text), text, new, found + strlen(old)) : text;
}

Json *sample_operations(const char *format) {
    static const char *const fits[][2] = {
        {"chart_data\",\"block\":\"k3x9a\"", "chart_data\""},
        {"\"ids\":[\"12\",\"13\"]", "\"author\":\"Ann Lee\""},
        {"\"shapes\":[4,5]", "\"shapes\":[\"Steps\",\"Picture 1\"]"},
        {"k3x9a", "Anchor"},
        {"m2p4q", "Risks"},
        {"t7m2c", "North"},
        {"site.png", "logo.png"},
        {"new.png", "logo.png"},
        {"appendix.docx", "sample.docx"},
        {"contract-tom.docx", "sample.docx"},
        {"house.docx", "sample.docx"},
        {"\"find\":\"Thirty days\",\"in\":\"Payment is due\"", "\"block\":\"our terms\""},
        {"other.pptx", "sample.pptx"},
        {"\"comment\":3", "\"comment\":6"},
        {"\"note\":2", "\"note\":1"},
        {"\"slide\":5", "\"slide\":4"},
        {"A1:D20", "A1:B3"},
        {"Email", "Region"},
        {"Picture 1", "Picture 2"},
        {"A1:D1", "A8:D8"},
        {"\"block\":\"Anchor\",\"path", "\"path"},
        {"\"70%\"", "\"40%\",\"30%\""}};
    Context *ctx = fixture.ctx;
    const Format *table = tool_format(ctx, package_kind_by_extension(format)->family);
    Json *operations = json_new_array(ctx), *schema, *fitted;
    for (const Operation *operation = table->operations; operation->name; operation++) {
        assert_int_equal(format_operation_schema(&schema, ctx, table, operation->name), 0);
        const char *text = json_print(ctx, json_get(schema, "example"));
        for (size_t index = 0; index < COUNT(fits); index++)
            text = replaced(ctx, text, fits[index][0], fits[index][1]);
        assert_int_equal(json_parse(&fitted, ctx, slice_of(text), "an example"), 0);
        json_add(operations, NULL, fitted);
    }
    return operations;
}
