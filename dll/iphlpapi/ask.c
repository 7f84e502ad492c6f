#include "ask.h"

#include <string.h>

#include "alone.h"
#include "convert.h"
#include "lib/debug/channel.h"
#include "run.h"
#include "wine.h"

struct meaning {
    DWORD error;
    const char *words;
};

static struct meaning meaning_of(enum helper_status status)
{
    static const struct meaning meanings[] = {
        [HELPER_DONE] = {NO_ERROR, "done"},
        [HELPER_NO_INTERFACE] = {ERROR_FILE_NOT_FOUND, "there is no such interface"},
        [HELPER_NO_FAMILY] = {ERROR_NOT_SUPPORTED, "the kernel has no IPv6"},
        [HELPER_NO_SOURCE] = {ERROR_FILE_NOT_FOUND, "no such interface has the source address"},
        [HELPER_NO_ROW] = {ERROR_NOT_FOUND, "there is no such route"},
        [HELPER_NO_ROUTE] = {ERROR_NETWORK_UNREACHABLE, "no route leads there"},
        [HELPER_EXISTS] = {ERROR_OBJECT_ALREADY_EXISTS, "the route exists already"},
        [HELPER_METRIC_TOO_LOW] = {ERROR_BAD_ARGUMENTS, "the metric is below the interface's"},
        [HELPER_BAD_MTU] = {ERROR_INVALID_PARAMETER, "the link cannot have that MTU"},
        [HELPER_NOT_OF_RUN] = {ERROR_ACCESS_DENIED, "no program of this run added the route"},
        [HELPER_NOT_ALLOWED] = {ERROR_ACCESS_DENIED, "rtm-run does not allow it, and says why"},
        [HELPER_TOO_MANY] = {ERROR_NOT_ENOUGH_MEMORY, "there is no room for more"},
        [HELPER_UNREADABLE] = {ERROR_CAN_NOT_COMPLETE, "the kernel's tables cannot be read"},
    };

    if ((uint32_t)status >= ARRAYSIZE(meanings))
        return (struct meaning){ERROR_CAN_NOT_COMPLETE, "rtm-run's answer is not understood"};
    return meanings[status];
}

DWORD error_of(enum helper_status status)
{
    return meaning_of(status).error;
}

static struct debug_word prefix_words(const struct helper_prefix *prefix)
{
    return debug_prefix(prefix->address, prefix->address_size, prefix->length);
}

static struct debug_word subject_of(const struct helper_question *question)
{
    const struct mirror_path *path = &question->route.path;

    switch (question->verb) {
    case HELPER_CREATE_ROUTE:
    case HELPER_SET_ROUTE:
    case HELPER_DELETE_ROUTE:
    case HELPER_GET_ROUTE:
        return debug_word("%s via %s on interface %u", prefix_words(&question->route.prefix).chars,
                          path->gateway_size
                              ? debug_address(path->gateway, path->gateway_size).chars
                              : "no gateway",
                          path->interface_index);
    case HELPER_FIND_BEST:
        return prefix_words(&question->lookup.destination);
    case HELPER_LIST_PREFIX:
        return prefix_words(&question->prefix);
    case HELPER_GET_INTERFACE:
    case HELPER_SET_INTERFACE:
        return debug_word("interface %u", question->interface.index);
    case HELPER_LIST_ROUTES:
        return debug_word("the routes");
    case HELPER_LIST_INTERFACES:
        return debug_word("the interfaces");
    default:
        return debug_word("forwarding");
    }
}

static const char *why_no_change(enum run_outcome outcome)
{
    return outcome == RUN_NONE
               ? "no rtm-run is running in this prefix: ERROR_ACCESS_DENIED"
               : "rtm-run hung up, and may be older than this DLL: ERROR_ACCESS_DENIED";
}

/*
 * route.exe and netsh.exe learn whether there is a run by setting a route to the host 0.0.0.0,
 * which is no destination. They report the answer themselves.
 */
static bool only_tests_for_run(const struct helper_question *question)
{
    static const struct helper_prefix nowhere = {.address_size = 4, .length = 32};

    return question->verb == HELPER_SET_ROUTE &&
           memcmp(&question->route.prefix, &nowhere, sizeof nowhere) == 0;
}

static DWORD put(const char *call, const struct helper_question *question, struct rows *rows,
                 bool only_run)
{
    enum helper_status status = HELPER_DONE;

    wine_open();

    const enum run_outcome outcome = run_ask(question, rows, &status);
    const bool is_alone = outcome == RUN_NONE || outcome == RUN_HANGS_UP;

    if (is_alone && !only_run)
        status = alone_answer(question, rows);
    if (status == HELPER_DONE && !rows_finish(rows))
        status = HELPER_TOO_MANY;

    struct meaning meaning = meaning_of(status);
    enum log_class class = meaning.error == NO_ERROR ? LOG_CLASS_TRACE : LOG_CLASS_WARN;

    if (outcome == RUN_SILENT) {
        meaning = (struct meaning){ERROR_TIMEOUT,
                                   "rtm-run does not answer, and may be stopped: ERROR_TIMEOUT"};
        class = LOG_CLASS_ERR;
    } else if (is_alone && status == HELPER_NOT_ALLOWED) {
        meaning.words = why_no_change(outcome);
        class = only_tests_for_run(question) ? LOG_CLASS_WARN : LOG_CLASS_ERR;
    }
    if (debug_shows(class))
        debug_log(class, call, "%s: %s", subject_of(question).chars, meaning.words);
    if (meaning.error != NO_ERROR)
        rows_free(rows);
    return meaning.error;
}

DWORD ask(const char *call, const struct helper_question *question, struct rows *rows)
{
    return put(call, question, rows, false);
}

DWORD ask_only_run(const char *call, const struct helper_question *question, struct rows *rows)
{
    return put(call, question, rows, true);
}

DWORD ask_for_item(const char *call, const struct helper_question *question, enum helper_kind kind,
                   union item *item)
{
    struct rows rows = rows_of(kind);
    DWORD error = ask(call, question, &rows);

    if (rows.count == 1)
        memcpy(item, rows_at(&rows, 0), item_size(kind));
    else if (error == NO_ERROR)
        error = ERROR_CAN_NOT_COMPLETE;
    rows_free(&rows);
    return error;
}

DWORD ask_for_change(const char *call, const struct helper_question *question)
{
    struct rows none = rows_of(HELPER_END);

    return ask(call, question, &none);
}

DWORD ask_for_table(const char *call, enum helper_verb verb, ADDRESS_FAMILY family,
                    struct rows *rows)
{
    struct helper_question question = {.verb = verb};

    question.prefix.address_size = address_size_of(family);
    if (question.prefix.address_size == 0 && family != AF_UNSPEC)
        return refuse(call, "the family is not AF_INET, AF_INET6 or AF_UNSPEC");
    return ask(call, &question, rows);
}

DWORD refuse(const char *call, const char *reason)
{
    debug_log(LOG_CLASS_WARN, call, "%s: ERROR_INVALID_PARAMETER", reason);
    return ERROR_INVALID_PARAMETER;
}
