#include "ask.h"

#include <string.h>

#include "convert.h"
#include "iphlpapi/base/wine.h"
#include "iphlpapi/machine/machine.h"
#include "lib/debug/channel.h"
#include "lib/wire/client.h"

struct meaning {
    DWORD error;
    const char *words;
};

static struct meaning meaning_of(enum helper_status status)
{
    static const struct meaning meanings[] = {
        [HELPER_DONE] = {NO_ERROR, "done"},
        [HELPER_NO_INTERFACE] = {ERROR_FILE_NOT_FOUND, "there is no such interface"},
        [HELPER_NO_FAMILY] = {ERROR_NOT_SUPPORTED, "the kernel, or the link, has no IPv6"},
        [HELPER_NO_SOURCE] = {ERROR_NOT_FOUND, "no interface has the source address"},
        [HELPER_NO_ROW] = {ERROR_NOT_FOUND, "there is no such route"},
        [HELPER_NO_ROUTE] = {ERROR_NETWORK_UNREACHABLE, "no route leads there"},
        [HELPER_EXISTS] = {ERROR_OBJECT_ALREADY_EXISTS, "the route exists already"},
        [HELPER_METRIC_TOO_LOW] = {ERROR_BAD_ARGUMENTS, "the metric is below the interface's"},
        [HELPER_BAD_MTU] = {ERROR_INVALID_PARAMETER, "the link cannot have that MTU"},
        [HELPER_NOT_OF_RUN] = {ERROR_ACCESS_DENIED, "no program of this run added the route"},
        [HELPER_NOT_ALLOWED] = {ERROR_ACCESS_DENIED, "rtm-run does not allow it, and says why"},
        [HELPER_TOO_MANY] = {ERROR_NOT_ENOUGH_MEMORY, "there is no room for more"},
        [HELPER_UNREADABLE] = {ERROR_CAN_NOT_COMPLETE, "the kernel's tables cannot be read"},
        [HELPER_REFUSED] = {ERROR_INVALID_PARAMETER, "the kernel refuses it, and rtm-run says why"},
        [HELPER_UNSUPPORTED] = {ERROR_NOT_SUPPORTED, "such a link cannot do that"},
    };

    if ((uint32_t)status >= ARRAYSIZE(meanings))
        return (struct meaning){ERROR_CAN_NOT_COMPLETE, "rtm-run's answer is not understood"};
    return meanings[status];
}

DWORD error_of(enum helper_status status)
{
    return meaning_of(status).error;
}

static struct debug_word prefix_words(const struct prefix *prefix)
{
    return debug_prefix(prefix->bytes, address_size(prefix->family), prefix->length);
}

static struct debug_word subject_of(const struct helper_message *question)
{
    const union helper_item *item = &question->item;
    const struct prefix *gateway = &item->route.nexthop.gateway;

    switch (question->frame.kind) {
    case HELPER_ROUTE:
        return debug_word("%s via %s on interface %u", prefix_words(&item->route.prefix).chars,
                          gateway->length > 0
                              ? debug_address(gateway->bytes, address_size(gateway->family)).chars
                              : "no gateway",
                          item->route.nexthop.interface_index);
    case HELPER_LOOKUP:
        return prefix_words(&item->lookup.destination);
    case HELPER_INTERFACE:
        return debug_word("interface %u", item->interface.index);
    case HELPER_PREFIX:
        if (question->frame.code == HELPER_LIST_PREFIX)
            return prefix_words(&item->prefix);
        return debug_word(question->frame.code == HELPER_LIST_ROUTES ? "the routes"
                                                                     : "the interfaces");
    default:
        return debug_word("forwarding");
    }
}

static const char *why_no_change(enum client_outcome outcome)
{
    return outcome == CLIENT_NO_RUN ? "no rtm-run is running in this prefix: ERROR_ACCESS_DENIED"
                                    : "rtm-run hung up, and may be of another release than this "
                                      "DLL: ERROR_ACCESS_DENIED";
}

static DWORD put(const char *call, const struct helper_message *question, struct rows *rows,
                 bool only_run)
{
    enum helper_status status = HELPER_DONE;

    wine_open();

    const enum client_outcome outcome = client_ask(question, &rows->answer, &status);
    const bool is_alone = outcome != CLIENT_ANSWERED && outcome != CLIENT_TIMED_OUT;

    if (outcome == CLIENT_STALLED && debug_shows(LOG_CLASS_WARN))
        debug_log(LOG_CLASS_WARN, call, "rtm-run may be stopped: answering as without a run");
    if (is_alone && !only_run)
        status = alone_answer(question, rows);
    if (status == HELPER_DONE && !rows_finish(rows))
        status = HELPER_TOO_MANY;

    struct meaning meaning = meaning_of(status);
    enum log_class class = meaning.error == NO_ERROR ? LOG_CLASS_TRACE : LOG_CLASS_WARN;

    if (outcome == CLIENT_TIMED_OUT) {
        meaning = (struct meaning){ERROR_TIMEOUT,
                                   "rtm-run does not answer, and may be stopped: ERROR_TIMEOUT"};
        class = LOG_CLASS_ERR;
    } else if (is_alone && status == HELPER_NOT_ALLOWED) {
        meaning.words = why_no_change(outcome);
        class = LOG_CLASS_ERR;
    }
    if (debug_shows(class))
        debug_log(class, call, "%s: %s", subject_of(question).chars, meaning.words);
    if (meaning.error != NO_ERROR)
        rows_free(rows);
    return meaning.error;
}

DWORD ask(const char *call, const struct helper_message *question, struct rows *rows)
{
    return put(call, question, rows, false);
}

DWORD ask_only_run(const char *call, const struct helper_message *question, struct rows *rows)
{
    return put(call, question, rows, true);
}

DWORD ask_for_item(const char *call, const struct helper_message *question, enum helper_kind kind,
                   union helper_item *item)
{
    struct rows rows = rows_of(kind);
    DWORD error = ask(call, question, &rows);

    if (rows.count == 1)
        memcpy(item, rows_at(&rows, 0), helper_item_size(kind));
    else if (error == NO_ERROR)
        error = ERROR_CAN_NOT_COMPLETE;
    rows_free(&rows);
    return error;
}

DWORD ask_for_change(const char *call, const struct helper_message *question)
{
    struct rows none = rows_of(HELPER_NOTHING);

    return ask(call, question, &none);
}

DWORD ask_for_table(const char *call, enum helper_verb verb, ADDRESS_FAMILY family,
                    struct rows *rows)
{
    struct helper_message question = helper_question(verb, HELPER_PREFIX);

    question.item.prefix.family = (uint8_t)family_from_socket(family);
    if (question.item.prefix.family == FAMILY_ANY && family != AF_UNSPEC)
        return refuse(call, "the family is not AF_INET, AF_INET6 or AF_UNSPEC");
    return ask(call, &question, rows);
}

BOOL WINAPI RtmWineHasRun(void)
{
    wine_open();
    return client_has_run();
}

BOOL WINAPI RtmWineIsDryRun(void)
{
    wine_open();
    return client_is_dry_run();
}

DWORD refuse(const char *call, const char *reason)
{
    debug_log(LOG_CLASS_WARN, call, "%s: ERROR_INVALID_PARAMETER", reason);
    return ERROR_INVALID_PARAMETER;
}
