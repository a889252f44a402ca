#include "cli/toml.h"

#include <toml++/toml.h>

#include <cstdio>
#include <cstring>
#include <sstream>

char *toml_to_json(const char *text, size_t size, char *problem, size_t problem_size) {
    try {
        std::ostringstream json;
        json << toml::json_formatter{toml::parse(std::string_view{text, size})};
        return strdup(json.str().c_str());
    } catch (const toml::parse_error &error) {
        std::snprintf(problem, problem_size, "line %u: %s", error.source().begin.line, error.what());
    } catch (const std::exception &error) {
        std::snprintf(problem, problem_size, "%s", error.what());
    }
    return nullptr;
}

unsigned toml_line_of(const char *text, size_t size, const char *key) {
    try {
        const toml::table table = toml::parse(std::string_view{text, size});
        const toml::node *node = table.at_path(key).node();
        return node ? node->source().begin.line : 0;
    } catch (const std::exception &) {
        return 0;
    }
}
