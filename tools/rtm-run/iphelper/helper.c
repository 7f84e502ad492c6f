/* Passes each question to the part that answers it. */
#include "rtm-run/iphelper/helper.h"

#include "rtm-run/iphelper/interfaces.h"
#include "rtm-run/iphelper/lookup.h"
#include "rtm-run/iphelper/news.h"
#include "rtm-run/iphelper/question.h"

static const struct setting_key ipv4_forwarding = {SETTING_IPV4_FORWARDING, ALL_LINKS};

void helper_open(struct helper *helper, struct kernel *kernel, struct offers *offers)
{
    *helper = (struct helper){.kernel = kernel,
                              .settings = {.kernel = kernel, .options = offers->options},
                              .has_ipv6 = kernel_has_ipv6()};
    rows_init(&helper->rows, kernel, offers, &helper->listeners);
    news_follow_links(helper);
    if (!kernel->dry_run)
        settings_recover(kernel->socket, kernel->tenure.placement.protocol);
}

void helper_close(struct helper *helper)
{
    rows_close(&helper->rows);
    settings_undo_all(&helper->settings);
}

bool helper_needs_routes(const struct helper_question *question)
{
    if (question->verb == HELPER_LISTEN)
        return (question->topics & HELPER_ROUTES) != 0;
    return question->verb <= HELPER_FIND_BEST && question->verb != HELPER_LIST_ROUTES;
}

/* 0 if it is about both families, or about none. */
static uint8_t address_size_of(const struct helper_question *question)
{
    if (question->verb == HELPER_GET_INTERFACE || question->verb == HELPER_SET_INTERFACE)
        return question->interface.address_size;
    /* A route and a lookup begin with a prefix too. */
    return question->verb <= HELPER_LIST_INTERFACES ? question->prefix.address_size : 0;
}

static enum helper_status get_route(const struct helper *helper, struct helper_route route,
                                    struct outbox *outbox)
{
    const enum helper_status status = rows_get(&helper->rows, &route);

    if (status == HELPER_DONE)
        outbox_put(outbox, HELPER_ROUTE, AS_ITEM(&route));
    return status;
}

static enum helper_status find_best(const struct helper *helper, const struct helper_lookup *lookup,
                                    struct outbox *outbox)
{
    struct helper_best best;
    const enum helper_status status = lookup_best(helper->kernel, lookup, &best);

    if (status == HELPER_DONE)
        outbox_put(outbox, HELPER_BEST, AS_ITEM(&best));
    return status;
}

static void put_interface(const struct helper *helper, const struct link *link, enum family family,
                          struct outbox *outbox)
{
    const struct helper_interface interface = interface_describe(helper, link, family);

    outbox_put(outbox, HELPER_INTERFACE, AS_ITEM(&interface));
}

static enum helper_status get_or_set_interface(struct helper *helper,
                                               const struct helper_question *question,
                                               struct outbox *outbox)
{
    struct link *link = links_find(&helper->kernel->links, question->interface.index);

    if (!link)
        return HELPER_NO_INTERFACE;

    const enum helper_status status = question->verb == HELPER_SET_INTERFACE
                                          ? interface_set(helper, link, &question->interface)
                                          : HELPER_DONE;

    if (status == HELPER_DONE)
        put_interface(helper, link, family_of_size(question->interface.address_size), outbox);
    return status;
}

static void list_interfaces(const struct helper *helper, enum family first, enum family last,
                            struct outbox *outbox)
{
    const struct links *links = &helper->kernel->links;

    for (enum family family = first; family <= last; family++) {
        for (uint32_t i = 0; i < links->count; i++)
            put_interface(helper, &links->at[i], family, outbox);
    }
}

static enum helper_status hold_forwarding(struct helper *helper, struct asker *asker)
{
    const enum helper_status status = settings_change(&helper->settings, ipv4_forwarding, 1);

    if (status == HELPER_DONE && !asker->holds_forwarding) {
        asker->holds_forwarding = true;
        helper->forwarding_holders++;
    }
    return status;
}

static void release_forwarding(struct helper *helper, struct asker *asker)
{
    if (asker->holds_forwarding && --helper->forwarding_holders == 0)
        settings_undo(&helper->settings, ipv4_forwarding);
    asker->holds_forwarding = false;
}

static void start_listening(struct helper *helper, struct asker *asker, uint32_t topics)
{
    asker->listens = true;
    outbox_listen(&asker->outbox, &helper->listeners, topics);
    if (topics & HELPER_ROUTES)
        news_follow_routes(helper);
}

static enum helper_status carry_out(struct helper *helper, struct asker *asker,
                                    const struct helper_question *question)
{
    const uint8_t size = address_size_of(question);
    const enum family first = size == IPV6_BYTES ? FAMILY_IPV6 : FAMILY_IPV4;
    const enum family last = size == IPV4_BYTES ? FAMILY_IPV4 : last_family(helper);
    const struct prefix prefix = prefix_from_helper(&question->prefix);
    struct outbox *outbox = &asker->outbox;

    if (first > last)
        return HELPER_NO_FAMILY;
    switch ((enum helper_verb)question->verb) {
    case HELPER_CREATE_ROUTE:
        news_follow_routes(helper);
        return rows_create(&helper->rows, question->route);
    case HELPER_SET_ROUTE:
        return rows_set(&helper->rows, question->route);
    case HELPER_DELETE_ROUTE:
        return rows_delete(&helper->rows, question->route);
    case HELPER_GET_ROUTE:
        return get_route(helper, question->route, outbox);
    case HELPER_FIND_BEST:
        return find_best(helper, &question->lookup, outbox);
    case HELPER_GET_INTERFACE:
    case HELPER_SET_INTERFACE:
        return get_or_set_interface(helper, question, outbox);
    case HELPER_HOLD_FORWARDING:
        return hold_forwarding(helper, asker);
    case HELPER_LIST_ROUTES:
        listing_begin(&asker->listing, &helper->rows, outbox, first, last);
        break;
    case HELPER_LIST_PREFIX:
        listing_put_prefix(&helper->rows, &prefix, outbox);
        break;
    case HELPER_LIST_INTERFACES:
        list_interfaces(helper, first, last, outbox);
        break;
    case HELPER_RELEASE_FORWARDING:
        release_forwarding(helper, asker);
        break;
    case HELPER_LISTEN:
        start_listening(helper, asker, question->topics);
        break;
    }
    return HELPER_DONE;
}

void helper_answer(struct helper *helper, struct asker *asker,
                   const struct helper_question *question)
{
    const enum helper_status status = carry_out(helper, asker, question);

    if (question->verb <= HELPER_DELETE_ROUTE || question->verb == HELPER_SET_INTERFACE)
        kernel_send_changes(helper->kernel);
    if (asker->listing.phase == LISTING_IDLE)
        outbox_put_end(&asker->outbox, status);
}

void helper_dismiss(struct helper *helper, struct asker *asker)
{
    release_forwarding(helper, asker);
    listing_cancel(&asker->listing);
    outbox_close(&asker->outbox);
}
