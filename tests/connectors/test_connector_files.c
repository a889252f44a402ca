/* Files to and from a drive, over a network that fails. */
#include "mock.h"

#define LIST_FILES "cloud_files", "{'action':'list'}"
#define DOWNLOAD_NOTES "cloud_files", "{'action':'download','id':'f1'}"
#define REPLACE_NOTES "cloud_files", "{'action':'replace','id':'f1','path':'notes.txt'}"

TEST(tools_appear_only_when_configured) {
    size_t with, without, bytes = 0;
    const quire_tool *tools = quire_composition_tools(&with, fixture.composition);
    for (size_t index = 0; index < with; index++) {
        bytes += strlen(tools[index].description) + strlen(tools[index].schema);
        assert_int_equal(tools[index].open_world, text_starts(tools[index].name, "cloud_"));
    }
    assert_in_range(bytes, 1, 20000);
    configure("{}");
    quire_composition_tools(&without, fixture.composition);
    assert_int_equal(with, without + 4);
    assert_has(text_at(fails("invalid_argument", LIST_FILES), "error/message"), "no tool");
}

TEST(lists_go_past_empty_pages) {
    assert_int_equal(json_count(at(call(LIST_FILES), "files")), 3);
    assert_json(call("cloud_files", "{'action':'list','limit':2}"), "next_offset", "2");
    Json *rest = call("cloud_files", "{'action':'list','limit':2,'offset':2}");
    assert_json(rest, "files/0/name", "'Plan'");
    assert_null(at(rest, "next_offset"));
}

TEST(text_stays_text) {
    const char *id = text_at(call("cloud_files", "{'action':'search','query':'notes'}"), "files/0/id");
    assert_json(call("cloud_files", "{'action':'download','id':'%s'}", id), "bytes", "11");
    assert_json(call("cloud_files", "{'action':'search','query':'a`&b'}"), "files", "[]");
    assert_has(home_text("requests"), either("a%27%27%26b", "a%5C%27%26b"));
    call("cloud_files", "{'action':'upload','path':'notes.txt','name':'Bo`s #1 50%% é.txt'}");
    assert_int_equal(json_count(at(call("cloud_files", "{'action':'search','query':'Bo`s #1 50%% é'}"), "files")), 1);
    fails("invalid_argument", "cloud_files", "{'action':'download','id':'..'}");
    fails("not_found", "cloud_files", "{'action':'download','id':'f1?x#'}");
    fails("invalid_argument", "cloud_files", "{'action':'list','query':'x'}");
    fails("invalid_argument", "cloud_files", "{'action':'download'}");
}

TEST(downloads_pass_the_jail_the_caps_and_the_history) {
    assert_json(call("cloud_files", "{'action':'download','id':'f2','path':'in/'}"), "path", "'in/_._odd_name.txt'");
    fails("outside_workspace", "cloud_files", "{'action':'download','id':'f1','path':'../x'}");
    write_file("notes.txt", slice_of("mine"));
    fails("conflict", DOWNLOAD_NOTES);
    call("cloud_files", "{'action':'download','id':'%s','overwrite':true}",
         either("https://files.example/f1", "https://files.example/d/f1/edit"));
    assert_file("notes.txt", "first notes");
    call("work_history", "{'path':'notes.txt','restore':-1}");
    assert_file("notes.txt", "mine");
    configure(text_format(fixture.ctx, "{'limits':{'file_bytes':5},%s", fixture.options.settings + 1));
    fails("limit_exceeded", "cloud_files", "{'action':'download','id':'f1','path':'big.txt'}");
    assert_false(file_exists("big.txt"));
}

TEST(own_formats_are_exported_and_never_replaced) {
    assert_json(call("cloud_files", "{'action':'download','id':'f3'}"), "path", "'Plan.xlsx'");
    assert_file("Plan.xlsx", "exported");
    fails("refused", "cloud_files", "{'action':'replace','id':'f3','path':'Plan.xlsx'}");
}

TEST(large_files_resume_both_ways) {
    Slice content = write_noise("big.bin", 11 * MIB + 7);
    add_fault("bytes 0-", "'drop':'after'");
    add_fault("-11534342/", "'drop':'before'");
    assert_json(call("cloud_files", "{'action':'upload','path':'big.bin'}"), "id", "'f4'");
    assert_int_equal(requests_with("bytes 0-"), 1);
    add_fault(either("/bytes/f4", "alt=media"), "'drop':'half'");
    call("cloud_files", "{'action':'download','id':'f4','path':'back.bin'}");
    assert_true(slice_equal(read_file("back.bin"), content));
    assert_has(home_text("requests"), " bytes=");
}

TEST(a_download_is_never_spliced_from_two_versions) {
    add_fault(either("/bytes/f1", "alt=media"), "'drop':'half'");
    add_fault("bytes=5-", "'touch':'f1'");
    fails("conflict", DOWNLOAD_NOTES);
    assert_false(file_exists("notes.txt"));
}

TEST(an_expired_session_starts_over_and_empty_files_go_up) {
    write_noise("big.bin", 6 * MIB);
    add_fault("bytes 0-", "'status':404");
    call("cloud_files", "{'action':'upload','path':'big.bin'}");
    assert_int_equal(requests_with("bytes 0-"), 2);
    write_file("empty", slice_of(""));
    assert_json(call("cloud_files", "{'action':'upload','path':'empty','name':'a b#.txt'}"), "name", "'a b#.txt'");
}

TEST(replacing_what_changed_is_a_conflict) {
    write_file("other.txt", slice_of("unrelated"));
    fails("conflict", "cloud_files", "{'action':'replace','id':'f1','path':'other.txt'}");
    call(DOWNLOAD_NOTES);
    write_file("notes.txt", slice_of("second"));
    call(REPLACE_NOTES);
    call(REPLACE_NOTES);
    add_fault("f1", "'touch':'f1'");
    fails("conflict", REPLACE_NOTES);
    call("cloud_files", "{'action':'download','id':'f1','path':'new.txt'}");
    assert_file("new.txt", "second");
    fails("conflict", REPLACE_NOTES);
}

TEST(a_copy_from_before_a_change_cannot_replace_it) {
    call(DOWNLOAD_NOTES);
    write_file("edited.txt", slice_of("from the first"));
    assert_int_equal(utimensat(AT_FDCWD, text_format(fixture.ctx, "%s/edited.txt", fixture.options.root),
                               (struct timespec[]){{1, 0}, {1, 0}}, 0),
                     0);
    add_fault("f1", "'touch':'f1'");
    call("cloud_files", "{'action':'download','id':'f1','overwrite':true}");
    fails("conflict", "cloud_files", "{'action':'replace','id':'f1','path':'edited.txt'}");
    write_file("edited.txt", slice_of("from the second"));
    call("cloud_files", "{'action':'replace','id':'f1','path':'edited.txt'}");
}

TEST(a_folder_takes_a_download_under_its_own_name) {
    assert_json(call("cloud_files", "{'action':'download','id':'f1','path':'.'}"), "path", "'notes.txt'");
    call("cloud_files", "{'action':'download','id':'f2','path':'in/'}");
    assert_json(call("cloud_files", "{'action':'download','id':'f1','path':'in'}"), "path", "'in/notes.txt'");
}

TEST(a_search_covers_shared_drives_or_says_so) {
    add_fault("corpora=allDrives", "'status':200,'body':{'incompleteSearch':true}");
    assert_has(json_print(fixture.ctx, call("cloud_files", "{'action':'search','query':'x'}")), "search_incomplete");
}

TEST(onedrive_itself_refuses_a_stale_tag_or_a_taken_name) {
    call(DOWNLOAD_NOTES);
    add_fault("createUploadSession", "'touch':'f1'");
    assert_has(text_at(fails("conflict", REPLACE_NOTES), "error/message"), "412");
    fails("conflict", "cloud_files", "{'action':'upload','path':'notes.txt'}");
    add_fault("bytes 0-", "'drop':'after'");
    write_noise("big.bin", 4 * MIB);
    assert_has(text_at(fails("remote", "cloud_files", "{'action':'upload','path':'big.bin'}"), "error/message"),
               "unknown");
}

TEST(a_change_during_an_upload_is_not_overwritten) {
    call(DOWNLOAD_NOTES);
    write_noise("notes.txt", MIB);
    add_fault("bytes 0-", "'touch':'f1'");
    assert_has(text_at(fails("conflict", REPLACE_NOTES), "error/message"), "during the upload");
    call("cloud_files", "{'action':'download','id':'f1','overwrite':true}");
    assert_file("notes.txt", "first notes");
    Slice content = write_noise("notes.txt", MIB);
    call(REPLACE_NOTES);
    call("cloud_files", "{'action':'download','id':'f1','path':'back'}");
    assert_int_equal(read_file("back").size, content.size);
    assert_memory_equal(read_file("back").data, content.data, content.size);
}

TEST(a_personal_onedrive_refuses_a_change_at_the_last_moment) {
    add_fault("f1", "'file':{'id':'f1','driveType':'personal'}");
    call(DOWNLOAD_NOTES);
    write_file("notes.txt", slice_of("second"));
    call(REPLACE_NOTES);
    write_file("notes.txt", slice_of("third"));
    add_fault("PUT /v1.0/me/drive/items/f1 ", "'touch':'f1'");
    fails("conflict", REPLACE_NOTES);
    call("cloud_files", "{'action':'download','id':'f1','overwrite':true}");
    assert_file("notes.txt", "second");
}

TEST(drive_tells_of_a_change_at_the_last_moment) {
    call(DOWNLOAD_NOTES);
    add_fault("bytes 0-", "'touch':'f1'");
    assert_has(text_at(fails("conflict", REPLACE_NOTES), "error/message"), "yours is stored, but");
}

TEST(nothing_is_delivered_into_the_trash) {
    add_fault("f1", "'file':{'id':'f1','trashed':true}");
    assert_json(call(DOWNLOAD_NOTES), "in_trash", "true");
    assert_has(text_at(fails("conflict", REPLACE_NOTES), "error/message"), "trash");
    fails("conflict", "cloud_files", "{'action':'share','id':'f1','to':['bo@example.com']}");
    add_fault("d9", "'file':{'id':'d9','folder':true,'trashed':true}");
    fails("conflict", "cloud_files", "{'action':'upload','path':'notes.txt','folder':'d9'}");
    assert_int_equal(requests_with("/upload/"), 0);
}

TEST(shortcuts_and_resource_keys_lead_to_the_file) {
    add_fault("f1", "'file':{'id':'f1','key':'0-k_1'}");
    fails("not_found", DOWNLOAD_NOTES);
    call("cloud_files", "{'action':'download','id':'https://files.example/file/d/f1/view?resourcekey=0-k_1&usp=x'}");
    add_fault("s1", "'file':{'id':'s1','name':'Short','target':'f1','key':null}");
    call("cloud_files", "{'action':'download','id':'s1','overwrite':true}");
    assert_file("notes.txt", "first notes");
    const char *id = text_at(call("cloud_files", "{'action':'search','query':'Short'}"), "files/0/id");
    assert_json(call("cloud_files", "{'action':'replace','id':'%s','path':'notes.txt'}", id), "name", "'notes.txt'");
    const Json *waiting = fails("refused", "cloud_files", "{'action':'share','id':'s1','to':['bo@example.com']}");
    assert_int_equal(run_program("", (const char *[]){"approve", text_at(waiting, "approval"), "--yes", NULL}).status,
                     0);
    assert_int_equal(requests_with("f1/permissions"), 1);
}

TEST(throttling_is_waited_out) {
    for (int count = 0; count < 8; count++)
        add_fault("GET", "'status':429,'headers':{'Retry-After':'0'}");
    call(LIST_FILES);
    add_fault("GET", "'status':429,'headers':{'Retry-After':'0.05'}");
    add_fault("GET", "'status':503");
    add_fault("GET", "'status':403,'body':{'error':{'errors':[{'reason':'rateLimitExceeded'}]}}");
    assert_int_equal(json_count(at(call(LIST_FILES), "files")), 3);
    add_fault("GET", "'status':429,'headers':{'Retry-After':'900'}");
    assert_has(text_at(fails("remote", LIST_FILES), "error/hint"), "900 seconds");
}

TEST(bad_replies_are_errors) {
    add_fault("GET", "'status':200,'text':'<html>'");
    assert_has(text_at(fails("remote", LIST_FILES), "error/message"), "malformed");
    add_fault("GET", "'status':200,'bytes':9000000");
    assert_has(text_at(fails("remote", LIST_FILES), "error/message"), "too large");
    add_fault("GET", "'status':200,'body':{'id':7}");
    fails("remote", DOWNLOAD_NOTES);
    add_fault("GET", "'status':200,'body':{'value':[1,null,{'name':[]}],'files':[1,null,{'name':[]}]}");
    assert_json(call(LIST_FILES), "files", "[{},{},{}]");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOR_PROVIDER(tools_appear_only_when_configured, "google"),
        FOR_BOTH(lists_go_past_empty_pages),
        FOR_BOTH(text_stays_text),
        FOR_BOTH(downloads_pass_the_jail_the_caps_and_the_history),
        FOR_PROVIDER(own_formats_are_exported_and_never_replaced, "google"),
        FOR_BOTH(large_files_resume_both_ways),
        FOR_BOTH(a_download_is_never_spliced_from_two_versions),
        FOR_BOTH(an_expired_session_starts_over_and_empty_files_go_up),
        FOR_BOTH(replacing_what_changed_is_a_conflict),
        FOR_BOTH(a_copy_from_before_a_change_cannot_replace_it),
        FOR_PROVIDER(a_folder_takes_a_download_under_its_own_name, "microsoft"),
        FOR_PROVIDER(a_search_covers_shared_drives_or_says_so, "google"),
        FOR_PROVIDER(onedrive_itself_refuses_a_stale_tag_or_a_taken_name, "microsoft"),
        FOR_BOTH(a_change_during_an_upload_is_not_overwritten),
        FOR_PROVIDER(a_personal_onedrive_refuses_a_change_at_the_last_moment, "microsoft"),
        FOR_PROVIDER(drive_tells_of_a_change_at_the_last_moment, "google"),
        FOR_PROVIDER(nothing_is_delivered_into_the_trash, "google"),
        FOR_PROVIDER(shortcuts_and_resource_keys_lead_to_the_file, "google"),
        FOR_PROVIDER(throttling_is_waited_out, "google"),
        FOR_BOTH(bad_replies_are_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
