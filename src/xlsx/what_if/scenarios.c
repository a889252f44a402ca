/* office_recalc's scenarios: the watched values under each set of inputs. Nothing is written. */
#include "calc/dates.h"
#include "xlsx/links/links.h"
#include "xlsx/objects/objects.h"
#include "xlsx/recalc/original.h"
#include "xlsx/what_if/trials.h"

#include <math.h>

typedef struct Setting {
    Sheet *sheet;
    Address address;
    const Json *content;
    Datum value; /* DATUM_MISSING for what only an edit can write, such as a formula. */
} Setting;

typedef struct Scenario {
    const Json *json;
    LIST(Setting) settings;
    bool needs_edit;
} Scenario;

typedef struct Study {
    Context *ctx;
    Edit *edit;
    Workbook *book;
    Watches watches;
    Trials trials;
    Map cells; /* The Watches of each key. */
    Map reasons;
} Study;

static Datum plain_value(const Workbook *book, const Json *content) {
    double serial;
    if (cJSON_IsNumber(content) && isfinite(content->valuedouble))
        return of_number(content->valuedouble);
    if (cJSON_IsBool(content))
        return of_boolean(cJSON_IsTrue(content));
    if (cJSON_IsString(content) && *content->valuestring != '=' && strlen(content->valuestring) <= LONGEST_TEXT)
        return of_text(slice_of(content->valuestring));
    if (json_count(content) == 2 && text_equal(json_string(content, "type", NULL), "date") &&
        date_parse_iso(&serial, slice_of(json_string(content, "value", "")), book->date1904))
        return of_number(serial);
    return MISSING;
}

static int read_setting(Scenario *scenario, Study *study, const Json *content) {
    Watches *cells = map_get(&study->cells, content->string);
    if (!cells) {
        NEED(cells = NEW(study->ctx, Watches));
        TRY(watches_add(cells, study->ctx, study->book, content->string));
        TRY(map_put(study->ctx, &study->cells, content->string, cells));
    }
    EACH (cell, cells) {
        Setting setting = {cell->sheet, cell->address, content, plain_value(study->book, content)};
        TrialInput *input;
        if (!cell->sheet)
            return FAIL(study->ctx, QUIRE_INVALID_ARGUMENT, "Put its value in a cell, and let the name refer to that.",
                        "%s is no cell", content->string);
        if (cells->count > 1 && json_get(content, "formula"))
            return FAIL(study->ctx, QUIRE_INVALID_ARGUMENT, "Give each cell its own.",
                        "%s is several cells, which take no formula here", content->string);
        TRY(trials_input(&input, &study->trials, cell->sheet, cell->address));
        scenario->needs_edit |= setting.value.kind == DATUM_MISSING;
        TRY(LIST_ADD(study->ctx, &scenario->settings, setting));
    }
    return 0;
}

static int add_value(Study *study, Json *entry, const Watched *watched, Datum value, const char *reason) {
    Context *ctx = study->edit->ctx;
    if (value.kind == DATUM_MISSING && !json_get(entry, "unresolved")) {
        bool is_said = map_get(&study->reasons, reason);
        json_add(entry, "unresolved",
                 is_said ? json_new_boolean(ctx, true) : json_new_string(ctx, text_copy(ctx, reason)));
        TRY(map_put(study->ctx, &study->reasons, text_copy(study->ctx, reason), entry));
    }
    return json_add_datum(study->book, json_get(entry, "values"), NULL, value, watched->style);
}

static int try_in_place(Study *study, const Scenario *scenario, Json *entry) {
    Trials *trials = &study->trials;
    TrialInput *input;
    EACH (setting, &scenario->settings) {
        TRY(trials_input(&input, trials, setting->sheet, setting->address));
        TRY(trials_set(trials, input, setting->value));
    }
    TRY(trials_run(trials));
    EACH (watched, &study->watches) {
        const char *reason = NULL;
        Datum value;
        TRY(trials_read(&value, &reason, trials, watched));
        TRY(add_value(study, entry, watched, value, reason));
    }
    EACH (setting, &scenario->settings) {
        TRY(trials_input(&input, trials, setting->sheet, setting->address));
        TRY(trials_restore(trials, input));
    }
    return 0;
}

/* Opens the file anew, edits it in memory and calculates it all. */
static int try_on_a_copy(Study *study, const Scenario *scenario, Json *entry) {
    SCRATCH(memory, study->ctx);
    Package *package;
    Workbook *copy;
    TRY(package_open(&package, &memory, study->edit->original));
    TRY(workbook_open(&copy, package));
    /* With no host, a link cannot be read anew, which would change more than the scenario does. */
    Edit alone = *study->edit;
    alone.host = NULL;
    copy->edit = &alone;
    EACH (setting, &scenario->settings) {
        Sheet *sheet;
        TRY(workbook_sheet_to_edit(&sheet, copy, setting->sheet->name));
        TRY(cell_write(sheet, setting->address, setting->content));
        TRY(sheet_sync_headers(sheet));
    }
    TRY(workbook_settle_formulas(copy, false));
    TRY(workbook_require_linked_ranges(copy));
    TRY(workbook_calculate(copy, &(Recalculation){study->edit->calculator, .is_whole = true, .original = -1}));
    EACH (watched, &study->watches) {
        Watched twin = *watched;
        const Sheet *scope = watched->name ? name_scope(study->book, watched->name) : NULL;
        Datum value;
        if (watched->sheet)
            twin.sheet = workbook_same_sheet(copy, watched->sheet);
        else
            twin.name = workbook_name_in(copy, scope ? workbook_same_sheet(copy, scope) : NULL,
                                         slice_of(xml_get(watched->name, "name")));
        TRY(watched_value(&value, &memory, copy, &twin));
        TRY(add_value(study, entry, watched, value, "a watched cell has no value: office_edit with dry_run says why"));
    }
    return 0;
}

static int locate(int status, const Study *study, size_t index) {
    if (status)
        context_locate_error(study->ctx, "scenarios[%zu]", index);
    return status;
}

int xlsx_run_scenarios(Edit *edit, const Json *list) {
    Context *ctx = edit->ctx;
    SCRATCH(memory, ctx);
    Study study = {.ctx = &memory, .edit = edit, .book = edit->model};
    Scenario *scenarios = NEW_ARRAY(&memory, Scenario, json_count(list));
    size_t count = 0;
    NEED(scenarios);
    TRY(watches_open(&study.watches, &memory, study.book, edit->arguments));
    TRY(trials_open(&study.trials, &memory, study.book, edit->calculator));
    EACH_JSON (json, list) {
        scenarios[count].json = json;
        EACH_JSON (content, json_get(json, "cells"))
            TRY(locate(read_setting(&scenarios[count], &study, content), &study, count));
        count++;
    }
    TRY(trials_prepare(&study.trials, &study.watches));
    Json *results = json_add_array(ctx, edit->result, "scenarios");
    for (size_t index = 0; index < count; index++) {
        const Scenario *scenario = &scenarios[index];
        Json *entry = json_add_object(ctx, results, NULL);
        json_add_string(ctx, entry, "name", json_string(scenario->json, "name", NULL));
        json_add_array(ctx, entry, "values");
        TRY(locate(
            (scenario->needs_edit || study.trials.needs_edits ? try_on_a_copy : try_in_place)(&study, scenario, entry),
            &study, index));
    }
    return 0;
}
