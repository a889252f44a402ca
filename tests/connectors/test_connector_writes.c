/* Mail, events and tasks, and what stands between a call and other people. */
#include "connectors/http.h"
#include "mock.h"

#define SEND "cloud_mail", "{'action':'send','to':['bo@example.com'],'subject':'Hi','attachments':['a.txt']}"
#define APPROVE(input, ...) run_program(input, (const char *[]){"approve", __VA_ARGS__, NULL})

static const char *shown;

static bool approve_all(void *payload, const char *draft) {
    (void)payload;
    shown = text_copy(fixture.ctx, draft);
    return true;
}

static const char *draft_a_send(void) {
    write_file("a.txt", slice_of("as approved"));
    return text_at(fails("refused", SEND), "approval");
}

TEST(mail_is_found_read_and_saved) {
    assert_json(call("cloud_mail", "{'action':'search','query':'from:ann'}"), "messages/0",
                "{'id':'m1','from':'ann@example.com','subject':'Figures','date':'2026-03-01T10:00:00Z'}");
    Json *message = call("cloud_mail", "{'action':'read','id':'m1'}");
    assert_json(message, "body", "'Café\\n'");
    assert_json(message, "to", "['me@example.com']");
    assert_json(message, "attachments/2", "{'name':'../up.txt','bytes':5}");
    fails("not_found", "cloud_mail", "{'action':'save_attachments','id':'m1','names':['a.txt','b.txt']}");
    assert_false(file_exists("a.txt"));
    call("cloud_mail", "{'action':'save_attachments','id':'m1','folder':'in'}");
    assert_file("in/a.txt", "one?>>");
    assert_file("in/2-a.txt", "two");
    assert_file("in/_._up.txt", "three");
}

TEST(drafts_take_attachments_and_no_headers) {
    write_noise("big.bin", 4 * MIB);
    assert_json(call("cloud_mail", "{'action':'draft','subject':'Big','attachments':['big.bin']}"), "id", "'m2'");
    call("cloud_mail", "{'action':'draft','to':['bo@example.com'],'subject':'Hé\\r\\nBcc: x@example.org','body':'b'}");
    assert_lacks(home_text("requests"), "\nBcc");
    assert_has(home_text("requests"), either("Hé  Bcc", "SMOpICBCY2M6"));
    fails("invalid_argument", "cloud_mail",
          "{'action':'draft','to':['a@example.com\\nBcc: x@example.org'],'subject':'s'}");
    fails("outside_workspace", "cloud_mail", "{'action':'draft','subject':'s','attachments':['../log']}");
    assert_int_equal(requests_with("/send"), 0);
}

TEST(writes_need_the_config) {
    connect_with("");
    write_file("a.txt", slice_of("a"));
    assert_null(at(fails("refused", SEND), "approval"));
    fails("refused", "cloud_files", "{'action':'upload','path':'a.txt'}");
    fails("refused", "cloud_tasks", "{'action':'create','title':'t'}");
    connect_with("'allow':['send','share','create_event'],'recipient_domains':['example.org']");
    assert_has(text_at(fails("refused", SEND), "error/message"), "allowed domain");
    assert_has(
        text_at(fails("refused", "cloud_files", "{'action':'share','id':'f1','link':'anyone'}"), "error/message"),
        "are off");
    assert_has(text_at(fails("refused", "cloud_calendar",
                             "{'action':'create','title':'t','start':'2026-03-01','attendees':['a@example.org']}"),
                       "error/hint"),
               "invite");
    assert_string_equal(home_text("requests"), "");
}

TEST(what_was_approved_is_sent_once) {
    const char *id = draft_a_send();
    assert_string_equal(draft_a_send(), id);
    write_file("a.txt", slice_of("changed since"));
    assert_has(APPROVE("", NULL).output, "bo@example.com");
    assert_int_equal(APPROVE("n\n", id).status, 1);
    assert_string_equal(home_text("requests"), "");
    add_fault("POST", "'status':403");
    assert_int_equal(APPROVE("", id, "--yes").status, 1);
    assert_has(APPROVE("y\n", id).output, "'sent':true");
    assert_has(home_text("requests"), "YXMgYXBwcm92ZWQ=");
    size_t sent = requests_with("/send");
    assert_has(APPROVE("", id, "--yes").errors, "no draft");
    assert_int_equal(APPROVE("", draft_a_send(), "--reject").status, 0);
    assert_has(APPROVE("", NULL).output, "No draft");
    assert_int_equal(requests_with("/send"), sent);
}

TEST(the_host_approves_shares_and_invitations) {
    const char *share = "{'action':'share','id':'f1','to':['bo@example.com']}";
    const char *invite =
        "{'action':'create','title':'t','start':'2026-03-01T10:00+01:00','attendees':['bo@example.com']}";
    assert_json(fails("refused", "cloud_files", "%s", share), "draft/name", "'notes.txt'");
    assert_json(fails("refused", "cloud_calendar", "%s", invite), "draft/end", "'2026-03-01T10:00:00Z'");
    assert_int_equal(requests_with("POST"), 0);
    fixture.options.connector_approve = approve_all;
    connect_with(ALLOW_ALL ",'anonymous_links':true");
    assert_json(call("cloud_files", "%s", share), "shared", "true");
    assert_has(shown, "notes.txt");
    assert_json(call("cloud_calendar", "%s", invite), "id", "'e2'");
    assert_int_equal(requests_with("bo@example.com"), 2);
    assert_has(text_at(call("cloud_files", "{'action':'share','id':'f1','link':'anyone'}"), "link"), "https://");
    assert_has(APPROVE("", NULL).output, "No draft");
}

TEST(an_unknown_outcome_is_never_repeated_blindly) {
    call("cloud_tasks", "{'action':'list'}");
    add_fault("POST", "'drop':'after'");
    for (int round = 0; round < 2; round++)
        assert_has(text_at(fails("remote", "cloud_tasks", "{'action':'create','title':'t'}"), "error/message"),
                   "unknown");
    assert_int_equal(requests_with("POST"), 1);
    call("cloud_tasks", "{'action':'create','title':'t','repeat':true}");
    const char *id = draft_a_send();
    add_fault("/send", "'status':502");
    assert_has(APPROVE("", id, "--yes").errors, "unknown");
    assert_has(APPROVE("", id, "--yes").errors, "no draft");
    fails("remote", SEND);
    assert_int_equal(requests_with("/send"), 1);
}

TEST(events_and_tasks) {
    assert_json(call("cloud_calendar", "{'action':'list','start':'2026-03-01'}"), "events",
                "[{'id':'e1','title':'Review','start':'2026-03-02T09:00:00Z','end':'2026-03-02T10:00:00Z'}]");
    assert_has(home_text("requests"), "2026-03-08T00%3A00%3A00Z");
    call("cloud_calendar", "{'action':'list','start':'2026-03-01T09:30:00.000+01:00'}");
    assert_has(home_text("requests"), "2026-03-01T08%3A30%3A00Z");
    fails("invalid_argument", "cloud_calendar", "{'action':'create','title':'t','start':'2026-03-01T10:00'}");
    fails("invalid_argument", "cloud_calendar", "{'action':'create','title':'t','start':'2026-02-30'}");
    call("cloud_calendar", "{'action':'create','title':'t','start':'2026-03-01T10:00','time_zone':'Europe/Paris'}");
    assert_has(home_text("requests"), "'end':{'dateTime':'2026-03-01T11:00:00','timeZone':'Europe/Paris'}");
    assert_json(call("cloud_tasks", "{'action':'lists'}"), "lists", "[{'id':'l1','title':'Tasks'}]");
    call("cloud_tasks", "{'action':'create','title':'Pay','due':'2026-03-05'}");
    assert_json(call("cloud_tasks", "{'action':'list'}"), "tasks", "[{'id':'t1','title':'Pay','due':'2026-03-05'}]");
    call("cloud_tasks", "{'action':'complete','id':'t1'}");
    assert_json(call("cloud_tasks", "{'action':'list'}"), "tasks", "[]");
    assert_json(call("cloud_tasks", "{'action':'list','completed':true}"), "tasks/0/completed", "true");
}

TEST(a_due_date_is_the_same_in_every_zone) {
    const char *midnights[] = {"09T11:00", "09T15:00", "09T18:30", "09T23:00", "10T00:00", "10T05:00", "10T10:00"};
    for (size_t index = 0; index < COUNT(midnights); index++) {
        add_fault(
            "tasks",
            text_format(
                fixture.ctx,
                "'status':200,'body':{'value':[{'dueDateTime':{'dateTime':'2026-03-%s:00.0000000','timeZone':'UTC'}}]}",
                midnights[index]));
        assert_json(call("cloud_tasks", "{'action':'list','list':'l1'}"), "tasks/0/due", "'2026-03-10'");
    }
}

static const char *text_part(const char *kind, const char *text) {
    return text_format(fixture.ctx, "{'mimeType':'text/%s','body':{'size':%zu,'data':'%s'}}", kind, strlen(text),
                       url_base64(fixture.ctx, slice_of(text)));
}

static const char *body_of(const char *kind, const char *first, const char *second) {
    add_fault(
        "m1",
        text_format(fixture.ctx,
                    "'status':200,'body':{'payload':{'mimeType':'multipart/%s','parts':[%s,{'filename':'a.pdf'},%s]}}",
                    kind, first, second));
    return text_at(call("cloud_mail", "{'action':'read','id':'m1'}"), "body");
}

TEST(a_body_is_read_whole_and_once) {
    const char *one = text_part("plain", "One"), *two = text_part("html", "<p>Two</p>");
    assert_string_equal(body_of("mixed", one, two), "One\nTwo\n");
    assert_string_equal(body_of("alternative", one, two), "One");
    assert_string_equal(body_of("alternative", text_part("plain", ""), two), "Two\n");
    assert_string_equal(body_of("alternative", text_part("plain", " \r\n"), two), "Two\n");
}

TEST(html_keeps_its_lines_and_cells_apart) {
    static const char *const cases[][2] = {
        {"<div>12<div>5</div>7</div>", "12\n5\n7\n"},
        {"<p>1<br><br>2<hr>3<ul><li>4<li>5</ul>", "1\n\n2\n3\n4\n5\n"},
        {"<table><tr><td><p>a</p><td><p>1</p><tr><td><div></div><td>2<tr><td>c<td></table>", "a\t1\n\t2\nc\t\n"},
        {"<p><s>12</s>9 of 10<sup>6</sup> <b>wo</b>rds", "~~12~~9 of 10<sup>6</sup> words\n"},
        {"<pre>1  2\n3</pre>", "1  2\n3\n"},
        {"<meta charset=\"windows-1252\"><p>Café", "Café\n"},
        {"<p><span style=\"display: block\">12</span>5<img alt=\"logo\">7</br>8<button>9</button>",
         "12\n5 logo 7\n8 9\n"},
        {"<p><span style=\"text-decoration:line-through\">12</span>9<b style=\"display:none\">1</b>", "~~12~~9\n1\n"},
        {"<p style=\"white-space:pre-wrap\">12\n5", "12\n5\n"},
        {"<p><![if !supportLists]>1. <![endif]>Pay<!--[if mso]>x<![endif]--> &#128;5", "1. Pay €5\n"},
        {"<head><title>T</title><o:p>12</o:p><section>4</section>", "12\n4\n"},
        {"<ol start=3><li>a<ul><li>b</ul><li>c</ol>", "3. a\nb\n4. c\n"},
        {"<table><tr><td colspan=2>a<td>1<tr><td rowspan=2>b<td>c<td>2<tr><td>d<td>3</table>",
         "a\t\t1\nb\tc\t2\n\td\t3\n"},
        {"<p><a href=\"https://a.example/\">here</a> <a href=\"https://b.example/\">https://b.example/</a>",
         "here <https://a.example/> https://b.example/\n"},
    };
    for (size_t index = 0; index < COUNT(cases); index++)
        assert_string_equal(body_of("mixed", text_part("html", cases[index][0]), "{}"), cases[index][1]);
}

TEST(tags_that_are_never_closed_cut_nothing_off) {
    BUFFER(html, fixture.ctx);
    for (int depth = 0; depth < 600; depth++)
        buffer_add(&html, "<div>");
    buffer_add(&html, "End");
    assert_string_equal(body_of("mixed", text_part("html", buffer_text(&html)), "{}"), "End\n");
    for (int depth = 0; depth < 1600; depth++)
        buffer_add(&html, "<div>");
    add_fault("m1",
              text_format(fixture.ctx, "'status':200,'body':{'payload':%s}", text_part("html", buffer_text(&html))));
    fails("unsupported_format", "cloud_mail", "{'action':'read','id':'m1'}");
}

TEST(a_charset_is_read_as_mail_programs_mean_it) {
    static const char *const cases[][3] = {
        {"ISO-8859-1", "\x80 5", "€ 5"},      {"us-ascii", "caf\xE9", "café"}, {"gb2312", "\xE9\x46", "镕"},
        {"ks_c_5601-1987", "\xB0\xA1", "가"}, {"shift_jis", "\x87\x40", "①"},  {"iso-8859-8-i", "\xF9", "ש"},
        {"windows-1255", "\xF9", "ש"},        {"utf-7", "+IKw-5", "€5"},       {"gb2312", "价", "价"},
    };
    for (size_t index = 0; index < COUNT(cases); index++) {
        const char *part =
            text_format(fixture.ctx, "{'headers':[{'name':'Content-Type','value':'text/plain; charset=%s'}],%s",
                        cases[index][0], text_part("plain", cases[index][1]) + 1);
        assert_string_equal(body_of("mixed", part, "{}"), cases[index][2]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOR_BOTH(mail_is_found_read_and_saved),
        FOR_BOTH(drafts_take_attachments_and_no_headers),
        FOR_PROVIDER(writes_need_the_config, "google"),
        FOR_BOTH(what_was_approved_is_sent_once),
        FOR_BOTH(the_host_approves_shares_and_invitations),
        FOR_BOTH(an_unknown_outcome_is_never_repeated_blindly),
        FOR_BOTH(events_and_tasks),
        FOR_PROVIDER(a_due_date_is_the_same_in_every_zone, "microsoft"),
        FOR_PROVIDER(a_body_is_read_whole_and_once, "google"),
        FOR_PROVIDER(html_keeps_its_lines_and_cells_apart, "google"),
        FOR_PROVIDER(tags_that_are_never_closed_cut_nothing_off, "google"),
        FOR_PROVIDER(a_charset_is_read_as_mail_programs_mean_it, "google"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
