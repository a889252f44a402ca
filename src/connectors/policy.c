/* What the config lets a call do. */
#include "connectors/actions.h"

enum { LONGEST_ADDRESS = 254 };

bool policy_allows(const Cloud *cloud, const char *permissions) {
    bool is_allowed = false;
    EACH_JSON (allowed, json_get(cloud->policy, "allow"))
        is_allowed |= text_in(allowed->valuestring, permissions);
    return is_allowed && !cloud->workspace->read_only;
}

static const char *permission_of(const Cloud *cloud, const Action *action) {
    return json_first(json_get(cloud->arguments, "attendees")) ? "invite" : action->permission;
}

bool policy_needs_approval(const Cloud *cloud, const Action *action) {
    return text_in(permission_of(cloud, action), "send share invite");
}

/* No name, comment, quote or route, so that the domain that is checked is the one that gets the message. */
static bool is_plain_address(const char *address) {
    const char *sign = strchr(address, '@');
    if (!sign || sign == address || !sign[1] || strlen(address) > LONGEST_ADDRESS)
        return false;
    for (const char *at = address; *at; at++)
        if (at != sign && !is_letter(*at) && !is_digit(*at) && !strchr(at < sign ? ".-_+'#&=" : ".-", *at))
            return false;
    return true;
}

static int check_recipient(Cloud *cloud, const char *address) {
    Context *ctx = cloud->ctx;
    const Json *domains = json_get(cloud->policy, "recipient_domains");
    if (!is_plain_address(address))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give each as name@example.com, in ASCII and with nothing around it.",
                    "\"%s\" is not a mail address", text_brief(ctx, address, 80));
    EACH_JSON (domain, domains)
        if (text_equal_caseless(domain->valuestring, text_after_last(address, '@')))
            return 0;
    TextList names = json_strings(ctx, domains);
    return domains ? FAIL(ctx, QUIRE_REFUSED,
                          text_format(ctx, "connectors.recipient_domains allows: %s.", text_join(ctx, &names, 20)),
                          "%s is not at an allowed domain", address)
                   : 0;
}

int policy_check(Cloud *cloud, const Action *action) {
    Context *ctx = cloud->ctx;
    if (!action->permission)
        return 0;
    const char *permission = permission_of(cloud, action);
    if (!policy_allows(cloud, permission))
        return FAIL(ctx, QUIRE_REFUSED,
                    text_format(ctx, "The user can add \"%s\" to connectors.allow in the config.", permission),
                    "%s is not allowed", permission);
    if (text_equal(argument(cloud, "link"), "anyone") && !json_boolean(cloud->policy, "anonymous_links", false))
        return FAIL(ctx, QUIRE_REFUSED,
                    "Share it with people or the organization. The user can set connectors.anonymous_links.",
                    "links for anyone are off");
    EACH_JSON (given, cloud->arguments)
        EACH_JSON (address, text_in(given->string, "to cc bcc attendees") ? given : NULL)
            TRY(check_recipient(cloud, text_or(address->valuestring, "")));
    return 0;
}
