/* The worker that keeps LibreOffice ready, on the real sandbox. */
#include "base/file.h"
#include "base/number.h"
#include "support/test.h"
#include "tools/tool.h"

#include <glob.h>
#include <png.h>
#include <signal.h>
#include <stdlib.h>

#define DIAGRAM "http://schemas.openxmlformats.org/drawingml/2006/diagram"

static const char *about(pid_t pid, const char *name) {
    BUFFER(text, fixture.ctx);
    file_read_path(&text, AT_FDCWD, text_format(fixture.ctx, "/proc/%d/%s", pid, name));
    return buffer_keep(&text, fixture.ctx);
}

static pid_t parent_of(pid_t pid) {
    const char *parent = strstr(about(pid, "status"), "PPid:");
    return parent ? (pid_t)strtol(parent + strlen("PPid:"), NULL, 10) : 0;
}

static bool is_our_descendant(pid_t pid) {
    while (pid > 1 && pid != getpid())
        pid = parent_of(pid);
    return pid == getpid();
}

static bool is_python(pid_t pid) {
    return text_equal(about(pid, "comm"), "python3\n");
}

/* The one Python that this test started, or 0. The child that did its last job may still be ending. */
static pid_t worker_pid(void) {
    glob_t folders;
    pid_t found = 0;
    assert_int_equal(glob("/proc/[0-9]*", 0, NULL, &folders), 0);
    for (size_t index = 0; index < folders.gl_pathc; index++) {
        pid_t pid = (pid_t)integer_or(text_after_last(folders.gl_pathv[index], '/'), 0);
        if (is_python(pid) && !is_python(parent_of(pid)) && is_our_descendant(pid))
            found = pid;
    }
    globfree(&folders);
    return found;
}

static void keep_engine(const char *limits) {
    fixture.options.keep_engine = true;
    configure(text_format(fixture.ctx, "{'limits':{'cache_bytes':1%s}}", limits));
}

/* Its pixels. The file's bytes can differ, since what ISA-L writes depends on the address of its state. */
static Slice picture_of(const char *path, int page) {
    png_image image = {.version = PNG_IMAGE_VERSION};
    Slice png =
        read_file(text_at(call("office_render", "{'path':'%s','pages':%d,'dpi':40}", path, page), "images/0/path"));
    assert_true(png_image_begin_read_from_memory(&image, png.data, png.size));
    image.format = PNG_FORMAT_RGB;
    size_t size = (size_t)image.width * image.height * 3;
    char *pixels = context_allocate(fixture.ctx, size);
    assert_true(png_image_finish_read(&image, NULL, pixels, 0, NULL));
    return (Slice){pixels, size};
}

static void assert_same(Slice a, Slice b) {
    assert_int_equal(a.size, b.size);
    assert_memory_equal(a.data, b.data, a.size);
}

static pid_t start_worker(const char *limits) {
    keep_engine(limits);
    call("office_generate", "{'path':'a.pptx','markdown':'# One\\n\\n- a'}");
    picture_of("a.pptx", 1);
    pid_t pid = worker_pid();
    assert_true(pid > 0);
    return pid;
}

/* Stands in for a job that does what it likes. */
static const char *job_prints(const char *script) {
    BUFFER(text, fixture.ctx);
    Run run;
    int input, output;
    assert_int_equal(file_temporary_with(&input, fixture.ctx, slice_of("x")), 0);
    assert_int_equal(engine_filter(&output, &run, fixture.ctx, &fixture.composition->engine, input,
                                   (const char *[]){"sh", "-c", script, NULL}),
                     0);
    assert_int_equal(file_read_all(&text, fixture.ctx, output), 0);
    return buffer_keep(&text, fixture.ctx);
}

TEST(kept_or_not_it_draws_what_soffice_draws) {
    static const char *const paths[] = {"a.pptx", "b.docx", "c.xlsx"}, *const pdfs[] = {"a.pdf", "b.pdf", "c.pdf"};
    Slice expected[COUNT(paths)];
    configure("{'limits':{'cache_bytes':1}}");
    call("office_generate", "{'path':'a.pptx','markdown':'# One\\n\\n- a'}");
    call("office_generate", "{'path':'b.docx','markdown':'# Two\\n\\nWords'}");
    call("office_edit",
         "{'path':'b.docx','track_changes':true,'ops':[{'op':'replace_text','find':'Words','with':'Coloured'}]}");
    /* Text of no stated colour on a dark fill, which turns white if the workbook has a window. */
    make_workbook("c.xlsx", "<row r='1'><c r='A1'><v>3</v></c></row>");
    edit("c.xlsx", "{'op':'format_cells','range':'A1','fill':'558ED5'}");
    patch_part("c.xlsx", "xl/styles.xml", "<color theme=\"1\"/>", "");
    call("work_exec", "{'file':'soffice','args':['--convert-to','pdf','a.pptx','b.docx','c.xlsx']}");
    for (size_t index = 0; index < COUNT(paths); index++) {
        expected[index] = picture_of(pdfs[index], 1);
        assert_same(picture_of(paths[index], 1), expected[index]);
    }
    assert_int_equal(worker_pid(), 0);
    keep_engine("");
    picture_of("a.pdf", 1);
    pid_t pid = worker_pid();
    for (size_t index = 0; index < COUNT(paths); index++)
        assert_same(picture_of(paths[index], 1), expected[index]);
    assert_true(pid > 0 && worker_pid() == pid);
}

/* A python3 ahead on the PATH misspells a private symbol in the worker's script, as if an upgrade had renamed it. */
TEST(soffice_does_what_the_worker_cannot_and_doctor_says_so) {
    const char *const doctor[] = {"--config", full_path("../config.toml"), "doctor", NULL};
    const char *bin = full_path("../bin"), *path = "/mnt/bin:/usr/local/bin:/usr/bin";
    call("office_generate", "{'path':'b.docx','markdown':'# Two'}");
    make_workbook("c.xlsx", "<row r='1'><c r='A1'><f>6*7</f></c></row>");
    Slice expected = picture_of("b.docx", 1);
    write_file("../config.toml", slice_of(""));
    const char *shown = run_program(NULL, doctor).output;
    assert_has(shown, "kept warm");
    assert_lacks(shown, "plain soffice");

    assert_true(folder_make_all(bin, 0755) && !chmod(bin, 0755));
    write_file("../bin/python3",
               slice_of("#!/bin/bash\nexec /usr/bin/python3 \"${@//EnableHeadlessMode/EnableHeadlessGone}\"\n"));
    assert_int_equal(chmod(full_path("../bin/python3"), 0755), 0);
    write_file("../config.toml",
               slice_of(quoted("[sandbox.sandboxes.main]\nmounts = [{source = 'bin', target = '/mnt/bin'}]\n"
                               "environment = {PATH = '%s'}",
                               path)));
    shown = run_program(NULL, doctor).output;
    assert_has(shown, "in a server          plain soffice, since the worker fails");
    assert_has(shown, "one-off workbooks    plain soffice");
    assert_has(shown, "public interface");
    for (int is_kept = 0; is_kept < 2; is_kept++) {
        fixture.options.keep_engine = is_kept;
        configure(text_format(fixture.ctx,
                              "{'sandbox':{'sandboxes':{'main':{'mounts':[{'source':'%s','target':'/mnt/bin'}],"
                              "'environment':{'PATH':'%s'}}}}}",
                              bin, path));
        assert_same(picture_of("b.docx", 1), expected);
    }
    call("office_recalc", "{'path':'c.xlsx','engine':'libreoffice'}");
    assert_has(text_at(call("office_parse", "{'path':'c.xlsx','view':'csv'}"), "content"), "42");
}

TEST(smartart_with_no_stored_drawing_does_not_hang) {
    make_deck("a.pptx",
              "<p:graphicFrame><p:nvGraphicFramePr><p:cNvPr id='7' name='Chart'/><p:cNvGraphicFramePr/><p:nvPr/>"
              "</p:nvGraphicFramePr><p:xfrm><a:off x='0' y='0'/><a:ext cx='900000' cy='900000'/></p:xfrm><a:graphic>"
              "<a:graphicData uri='" DIAGRAM "'><relIds xmlns='" DIAGRAM "' r:dm='data' r:lo='layout'/>"
              "</a:graphicData></a:graphic>"
              "</p:graphicFrame>");
    add_part("a.pptx", "ppt/slides/slide1.xml", "data", "diagramData", "ppt/diagrams/data1.xml",
             "<dataModel xmlns='" DIAGRAM "'><ptLst><pt modelId='0' type='doc'/>"
             "<pt modelId='1' type='pres'><prSet presAssocID='0' presName='a'/></pt>"
             "<pt modelId='2' type='pres'><prSet presAssocID='0' presName='b'/></pt></ptLst>"
             "<cxnLst><cxn modelId='3' type='presParOf' srcId='1' destId='2'/></cxnLst></dataModel>");
    add_part("a.pptx", "ppt/slides/slide1.xml", "layout", "diagramLayout", "ppt/diagrams/layout1.xml",
             "<layoutDef xmlns='" DIAGRAM "'><layoutNode name='a'><alg type='lin'/><shape/><layoutNode name='b'>"
             "<alg type='sp'/><shape type='rect'/></layoutNode></layoutNode></layoutDef>");
    assert_json(call("office_render", "{'path':'a.pptx','dpi':40}"), "pages", "1");
}

TEST(it_keeps_the_rules_and_has_no_socket) {
    pid_t pid = start_worker("");
    assert_has(about(pid, "status"), "CapEff:\t0000000000000000");
    assert_has(about(pid, "status"), "NoNewPrivs:\t1");
    assert_has(about(pid, "status"), "Seccomp:\t2");
    assert_string_equal(job_prints("id -u; ulimit -n; test -w /usr/bin || echo read-only"), "65532\n1024\nread-only\n");
    assert_string_equal(job_prints("cd /proc/net; sed -s 1d unix tcp udp route; sed -n 's/:.*//p' dev | tr -d ' '"),
                        "lo\n");
    assert_int_equal(worker_pid(), pid);
}

TEST(no_job_sees_anothers_files_or_processes) {
    static const char look[] =
        "find /workspace /tmp /dev/shm -mindepth 1 | sort; cat /proc/[0-9]*/comm | grep sleep; :";
    pid_t pid = start_worker("");
    assert_string_equal(job_prints(look), "/workspace/input\n/workspace/output\n");
    job_prints("mkdir -p /tmp/a/b && touch /tmp/a/b/c /dev/shm/d .e && ln -s /usr f && echo done");
    assert_string_equal(job_prints(look), "/workspace/input\n/workspace/output\n");
    assert_int_equal(worker_pid(), pid);
    job_prints("setsid sleep 60 & echo done");
    assert_string_equal(job_prints(look), "/workspace/input\n/workspace/output\n");
}

TEST(each_job_has_its_own_random_numbers) {
    keep_engine("");
    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'Plan','rows':[[{'formula':'RAND()'}]]}]}");
    call("office_recalc", "{'path':'a.xlsx','engine':'libreoffice'}");
    pid_t pid = worker_pid();
    for (int round = 0; round < 2; round++)
        assert_json(call("office_recalc", "{'path':'a.xlsx','engine':'libreoffice'}"), "changed", "1");
    assert_true(pid > 0 && worker_pid() == pid);
}

TEST(it_restarts_after_a_crash_and_a_hang) {
    pid_t crashed = start_worker("");
    Slice expected = picture_of("a.pptx", 1);
    assert_int_equal(kill(crashed, SIGKILL), 0);
    assert_same(picture_of("a.pptx", 1), expected);
    pid_t hung = worker_pid();
    assert_true(hung > 0 && hung != crashed);
    assert_int_equal(kill(hung, SIGSTOP), 0);
    uint64_t *seconds = &fixture.composition->limits.engine_seconds, usual = *seconds;
    *seconds = 1;
    assert_has(text_at(fails("timeout", "office_render", "{'path':'a.pptx'}"), "error"), "engine_seconds");
    assert_int_equal(worker_pid(), 0);
    *seconds = usual;
    assert_same(picture_of("a.pptx", 1), expected);
    assert_true(worker_pid() > 0);
}

TEST(a_bad_file_fails_and_the_worker_stays) {
    pid_t pid = start_worker(",'render_pixels':1000000");
    write_file("bad.pdf", slice_of("%PDF-1.4\nnoise"));
    fails("corrupt", "office_render", "{'path':'bad.pdf'}");
    assert_has(text_at(fails("limit_exceeded", "office_render", "{'path':'a.pptx','dpi':600}"), "error"),
               "render_pixels");
    assert_int_equal(worker_pid(), pid);
}

TEST(it_ends_when_idle) {
    start_worker(",'engine_idle_seconds':2");
    for (int tries = 0; tries < 300 && worker_pid(); tries++)
        usleep(100000);
    assert_int_equal(worker_pid(), 0);
    picture_of("a.pptx", 1);
    assert_true(worker_pid() > 0);
}

/* The kept conversion is swapped for another file's, which shows where a picture comes from. */
TEST(an_unchanged_file_is_not_converted_twice) {
    glob_t kept;
    call("office_generate", "{'path':'a.pptx','markdown':'# One'}");
    Slice first = picture_of("a.pptx", 1);
    assert_int_equal(glob(text_format(fixture.ctx, "%s/*", fixture.composition->engine.cache), 0, NULL, &kept), 0);
    assert_int_equal(kept.gl_pathc, 1);
    const char *conversion = text_copy(fixture.ctx, kept.gl_pathv[0]);
    globfree(&kept);
    call("office_generate", "{'path':'b.pptx','markdown':'# Two'}");
    call("office_convert", "{'path':'b.pptx','to':'pdf'}");
    AUTO_CLOSE int file = open(conversion, O_WRONLY | O_TRUNC | O_CLOEXEC);
    assert_true(file_write_all(file, read_file("b.pdf")));
    assert_same(picture_of("a.pptx", 1), picture_of("b.pptx", 1));
    edit("a.pptx", "{'op':'set_slide','slide':1,'notes':'Unseen'}");
    assert_same(picture_of("a.pptx", 1), first);
}

TEST(a_slide_of_a_long_deck_is_as_in_the_whole) {
    BUFFER(markdown, fixture.ctx);
    for (int number = 1; number <= 40; number++)
        buffer_format(&markdown, "# Topic %d\\n\\n- point\\n\\n", number);
    call("office_generate", "{'path':'a.pptx','markdown':'%s'}", buffer_text(&markdown));
    patch_part("a.pptx", "ppt/slides/slide35.xml", "</a:r>",
               "</a:r><a:fld id='{B6F15528-21DE-4FAA-801E-634DDDAF4B2B}' type='slidenum'><a:t>0</a:t></a:fld>");
    patch_part("a.pptx", "ppt/slides/slide3.xml", "<p:sld ", "<p:sld show='0' ");
    call("office_convert", "{'path':'a.pptx','to':'pdf','hidden':true}");
    assert_has(markdown_of("a.pdf"), "Topic 3535");
    assert_same(picture_of("a.pptx", 3), picture_of("a.pdf", 3));
    assert_same(picture_of("a.pptx", 35), picture_of("a.pdf", 35));
    assert_json(call("office_render", "{'path':'a.pptx','pages':35,'dpi':40}"), "pages", "40");
}

int main(void) {
    const struct CMUnitTest tests[] = {REAL_CASE(kept_or_not_it_draws_what_soffice_draws),
                                       REAL_CASE(soffice_does_what_the_worker_cannot_and_doctor_says_so),
                                       REAL_CASE(smartart_with_no_stored_drawing_does_not_hang),
                                       REAL_CASE(it_keeps_the_rules_and_has_no_socket),
                                       REAL_CASE(no_job_sees_anothers_files_or_processes),
                                       REAL_CASE(each_job_has_its_own_random_numbers),
                                       REAL_CASE(it_restarts_after_a_crash_and_a_hang),
                                       REAL_CASE(a_bad_file_fails_and_the_worker_stays),
                                       REAL_CASE(it_ends_when_idle),
                                       REAL_CASE(an_unchanged_file_is_not_converted_twice),
                                       REAL_CASE(a_slide_of_a_long_deck_is_as_in_the_whole)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
