#include "ask.h"

#include "taps.h"

#include <string.h>

#include "convert.h"
#include "iphlpapi/base/wine.h"
#include "lib/debug/channel.h"
#include "lib/wire/client.h"
#include "lib/wire/private_calls.h"

enum {
    MOST_ATTEMPTS = 3
};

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
        [HELPER_NO_ROW] = {ERROR_NOT_FOUND, "it is not there"},
        [HELPER_NO_ROUTE] = {ERROR_NETWORK_UNREACHABLE, "no route leads there"},
        [HELPER_EXISTS] = {ERROR_OBJECT_ALREADY_EXISTS, "it exists already"},
        [HELPER_METRIC_TOO_LOW] = {ERROR_BAD_ARGUMENTS, "the metric is below the interface's"},
        [HELPER_BAD_MTU] = {ERROR_INVALID_PARAMETER, "the link cannot have that MTU"},
        [HELPER_NOT_OF_RUN] = {ERROR_ACCESS_DENIED, "no program of this run added it"},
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

static struct debug_word address_words(const struct prefix *address)
{
    return debug_address(address->bytes, address_size(address->family));
}

static struct debug_word subject_of(const struct helper_message *question)
{
    const union helper_item *item = &question->item;
    const struct prefix *gateway = &item->route.nexthop.gateway;

    switch (question->frame.kind) {
    case HELPER_ROUTE:
        return debug_word("%s via %s on interface %u", prefix_words(&item->route.prefix).chars,
                          gateway->length > 0 ? address_words(gateway).chars : "no gateway",
                          item->route.nexthop.interface_index);
    case HELPER_LOOKUP:
        return prefix_words(&item->lookup.destination);
    case HELPER_INTERFACE:
        if (question->frame.code == HELPER_SET_FORWARDING)
            return debug_word("forwarding");
        return debug_word("interface %u", item->interface.index);
    case HELPER_LINK:
        return debug_word("interface %u", item->link.index);
    case HELPER_SELECTION:
        return item->selection.index == 0 ? debug_word("all interfaces")
                                          : debug_word("interface %u", item->selection.index);
    case HELPER_SERVERS:
        return debug_word("the name servers of interface %u", item->servers.index);
    case HELPER_ADDRESS:
        return debug_word("%s on interface %u", address_words(&item->address.address).chars,
                          item->address.interface_index);
    case HELPER_NEIGHBOUR:
        return debug_word("%s on interface %u", address_words(&item->neighbour.address).chars,
                          item->neighbour.interface_index);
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

static bool is_unserved(enum client_outcome outcome)
{
    return outcome != CLIENT_ANSWERED && outcome != CLIENT_TIMED_OUT;
}

/* Gives the call's result, and tells the debug channel. */
static DWORD conclude(const char *call, const struct helper_message *question,
                      enum client_outcome outcome, enum helper_status status)
{
    struct meaning meaning = meaning_of(status);
    enum log_class class = meaning.error == NO_ERROR ? LOG_CLASS_TRACE : LOG_CLASS_WARN;

    if (outcome == CLIENT_TIMED_OUT) {
        meaning = (struct meaning){ERROR_TIMEOUT,
                                   "rtm-run does not answer, and may be stopped: ERROR_TIMEOUT"};
        class = LOG_CLASS_ERR;
    } else if (is_unserved(outcome) && status == HELPER_NOT_ALLOWED) {
        meaning.words = why_no_change(outcome);
        class = LOG_CLASS_ERR;
    }
    if (debug_shows(class))
        debug_log(class, call, "%s: %s", subject_of(question).chars, meaning.words);
    return meaning.error;
}

DWORD inquire(struct inquiry *inquiry, const struct helper_message *question, struct rows *rows)
{
    const char *call = inquiry->call;
    enum helper_status status = HELPER_DONE;

    pin_own_dll();
    if (question->frame.code == HELPER_LIST_LINKS || question->frame.code == HELPER_COUNT_TRAFFIC ||
        question->frame.code == HELPER_LIST_INTERFACES)
        taps_await_links();

    const enum client_outcome outcome =
        inquiry->is_alone ? CLIENT_NO_RUN : client_ask(question, &rows->answer, &status);
    const bool is_alone = is_unserved(outcome);

    if (outcome == CLIENT_STALLED && debug_shows(LOG_CLASS_WARN))
        debug_log(LOG_CLASS_WARN, call, "rtm-run may be stopped: answering as without a run");
    inquiry->is_alone = is_alone;
    if (is_alone)
        status = alone_answer(&inquiry->machine, question, rows);
    if (status == HELPER_DONE && !rows_finish(rows))
        status = HELPER_TOO_MANY;
    for (uint32_t i = 0; rows->answer.kind == HELPER_LINK && i < rows->count; i++) {
        const struct helper_link *link = rows_at(rows, i);

        luid_remember(link->index, luid_of_link(link));
    }

    const DWORD error = conclude(call, question, outcome, status);

    if (error != NO_ERROR)
        rows_free(rows);
    return error;
}

struct helper_message question_about(enum helper_verb verb, enum family family, uint32_t index)
{
    const bool takes_prefix = verb == HELPER_LIST_ROUTES || verb == HELPER_LIST_INTERFACES;
    struct helper_message question =
        helper_question(verb, takes_prefix ? HELPER_PREFIX : HELPER_SELECTION);

    question.item.family = (uint8_t)family;
    if (!takes_prefix)
        question.item.selection.index = index;
    return question;
}

DWORD inquire_about(struct inquiry *inquiry, enum helper_verb verb, enum family family,
                    uint32_t index, struct rows *rows)
{
    const struct helper_message question = question_about(verb, family, index);

    return inquire(inquiry, &question, rows);
}

void inquiry_end(struct inquiry *inquiry)
{
    if (inquiry->is_alone)
        machine_free(&inquiry->machine);
}

DWORD ask(const char *call, const struct helper_message *question, struct rows *rows)
{
    struct inquiry inquiry = {.call = call};
    const DWORD error = inquire(&inquiry, question, rows);

    inquiry_end(&inquiry);
    return error;
}

DWORD ask_about(const char *call, enum helper_verb verb, enum family family, uint32_t index,
                struct rows *rows)
{
    const struct helper_message question = question_about(verb, family, index);

    return ask(call, &question, rows);
}

DWORD ask_for_item(const char *call, const struct helper_message *question, enum helper_kind kind,
                   void *item)
{
    struct rows rows = rows_of(kind);
    DWORD error = ask(call, question, &rows);

    if (rows.count == 1) {
        memcpy(item, rows_at(&rows, 0), helper_item_size(kind));
        learn_luid(kind, item);
    } else if (error == NO_ERROR) {
        error = ERROR_CAN_NOT_COMPLETE;
    }
    rows_free(&rows);
    return error;
}

DWORD ask_for_change(const char *call, const struct helper_message *question)
{
    struct rows none = rows_of(HELPER_NOTHING);

    return ask(call, question, &none);
}

void ask_for_changes(const char *call, const struct helper_route_question questions[],
                     uint32_t count, DWORD errors[])
{
    enum helper_status statuses[HELPER_MOST_AHEAD];
    const uint32_t answered = client_ask_ahead(questions, count, statuses);
    struct helper_message question = {0};

    for (uint32_t i = 0; i < count; i++) {
        question.frame = questions[i].frame;
        question.item.route = questions[i].route;
        errors[i] = i < answered ? conclude(call, &question, CLIENT_ANSWERED, statuses[i])
                                 : ask_for_change(call, &question);
    }
}

DWORD ask_for_link(const char *call, enum helper_verb verb, uint32_t index,
                   struct helper_link *link)
{
    const struct helper_message question = question_about(verb, FAMILY_ANY, index);

    return index == 0 ? ERROR_FILE_NOT_FOUND : ask_for_item(call, &question, HELPER_LINK, link);
}

/* Rows are converted while they arrive, when nothing else can be asked. So the links come first. */
static DWORD ask_after_links(const char *call, const struct helper_message *question,
                             struct rows *rows)
{
    struct inquiry inquiry = {.call = call};
    struct rows links = rows_of(HELPER_LINK);
    DWORD error = inquire_about(&inquiry, HELPER_LIST_LINKS, FAMILY_ANY, 0, &links);

    rows_free(&links);
    if (error == NO_ERROR)
        error = inquire(&inquiry, question, rows);
    inquiry_end(&inquiry);
    return error;
}

DWORD ask_for_table(const char *call, enum helper_verb verb, ADDRESS_FAMILY family,
                    struct rows *rows)
{
    const struct helper_message question = question_about(verb, family_from_socket(family), 0);

    if (check_family(call, family) != NO_ERROR)
        return ERROR_INVALID_PARAMETER;
    /* A row lacks its LUID if its link was made between the two questions. */
    for (uint32_t attempt = 1;; attempt++) {
        const uint32_t misses = luid_misses();
        const DWORD error = ask_after_links(call, &question, rows);

        if (error != NO_ERROR || luid_misses() == misses || attempt == MOST_ATTEMPTS)
            return error;
        rows_free(rows);
    }
}

/* Gives the index of the link that has the LUID, or 0. */
static uint32_t list_luids(NET_LUID wanted)
{
    struct rows links = rows_of(HELPER_LINK);
    uint32_t index = 0;

    ask_about("iphlpapi", HELPER_LIST_LINKS, FAMILY_ANY, 0, &links);
    for (uint32_t i = 0; i < links.count; i++) {
        const struct helper_link *link = rows_at(&links, i);

        if (luid_of_link(link).Value == wanted.Value)
            index = link->index;
    }
    rows_free(&links);
    return index;
}

void learn_all_luids(void)
{
    list_luids((NET_LUID){0});
}

/* 0 for a kind whose rows have no LUID to be looked up. */
static uint32_t link_of_item(enum helper_kind kind, const union helper_item *item)
{
    switch (kind) {
    case HELPER_ROUTE:
    case HELPER_BEST:
        return item->route.nexthop.interface_index;
    case HELPER_INTERFACE:
        return item->interface.index;
    case HELPER_ADDRESS:
        return item->address.interface_index;
    case HELPER_NEIGHBOUR:
        return item->neighbour.interface_index;
    default:
        return 0;
    }
}

void learn_luid(enum helper_kind kind, const void *item)
{
    const uint32_t index = link_of_item(kind, item);

    if (index == 0 || luid_is_settled(index))
        return;
    learn_all_luids();
    luid_remember(index, (NET_LUID){0});
}

uint32_t index_of(NET_LUID luid, uint32_t index)
{
    if (luid.Value == 0)
        return index;
    index = luid.Info.NetLuidIndex;
    return luid_is_settled(index) && luid_of(index).Value == luid.Value ? index : list_luids(luid);
}

BOOL WINAPI RtmWineHasRun(void)
{
    pin_own_dll();
    return client_has_run();
}

BOOL WINAPI RtmWineIsDryRun(void)
{
    pin_own_dll();
    return client_is_dry_run();
}

DWORD refuse(const char *call, const char *reason)
{
    debug_log(LOG_CLASS_WARN, call, "%s: ERROR_INVALID_PARAMETER", reason);
    return ERROR_INVALID_PARAMETER;
}

DWORD check_family(const char *call, ULONG family)
{
    return family == AF_UNSPEC || family == AF_INET || family == AF_INET6
               ? NO_ERROR
               : refuse(call, "the family is not AF_INET, AF_INET6 or AF_UNSPEC");
}

DWORD decline(const char *call, const char *reason)
{
    debug_log(LOG_CLASS_ERR, call, "%s: ERROR_NOT_SUPPORTED", reason);
    return ERROR_NOT_SUPPORTED;
}

DWORD deny(const char *call, const char *reason)
{
    debug_log(LOG_CLASS_ERR, call, "%s: ERROR_ACCESS_DENIED", reason);
    return ERROR_ACCESS_DENIED;
}
