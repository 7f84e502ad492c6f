#include "rtm-run/iphelper/helper.h"
#include "rtm-run/iphelper/view.h"

static const struct setting_key ipv4_forwarding = {SETTING_IPV4_FORWARDING, ALL_LINKS};

static enum family first_asked(const union helper_item *item)
{
    return item->family == FAMILY_ANY ? FAMILY_IPV4 : item->family;
}

static enum family last_asked(const struct client *client, const union helper_item *item)
{
    return item->family == FAMILY_ANY ? last_family(client->helper) : item->family;
}

static enum helper_status create_route(struct client *client, const union helper_item *item)
{
    return rows_create(&client->helper->rows, item->route);
}

static enum helper_status set_route(struct client *client, const union helper_item *item)
{
    return rows_set(&client->helper->rows, item->route);
}

static enum helper_status delete_route(struct client *client, const union helper_item *item)
{
    return rows_delete(&client->helper->rows, item->route);
}

static enum helper_status get_route(struct client *client, const union helper_item *item)
{
    struct helper_route route = item->route;
    const enum helper_status status = rows_get(&client->helper->rows, &route);

    if (status == HELPER_DONE)
        put_item(client->stream, HELPER_ROUTE, &route);
    return status;
}

static enum helper_status list_routes(struct client *client, const union helper_item *item)
{
    widen_fifo(client->stream->down);
    task_wake(&client->stream->writer);
    listing_begin(&client->listing, client->helper->table.kernel, client->stream, first_asked(item),
                  last_asked(client, item));
    return HELPER_DONE;
}

static enum helper_status list_prefix(struct client *client, const union helper_item *item)
{
    listing_put_prefix(client->helper->table.kernel, &item->prefix, client->stream);
    return HELPER_DONE;
}

static enum helper_status find_best(struct client *client, const union helper_item *item)
{
    struct helper_best best;
    const enum helper_status status =
        lookup_best(client->helper->table.kernel, &item->lookup, &best);

    if (status == HELPER_DONE)
        put_item(client->stream, HELPER_BEST, &best);
    return status;
}

static void put_interface(const struct client *client, const struct link *link, enum family family)
{
    const struct helper_interface interface = interface_describe(client->helper, link, family);

    put_item(client->stream, HELPER_INTERFACE, &interface);
}

static enum helper_status get_interface(struct client *client, const union helper_item *item)
{
    const struct link *link =
        links_find(&client->helper->table.kernel->links, item->interface.index);

    if (link)
        put_interface(client, link, item->interface.family);
    return link ? HELPER_DONE : HELPER_NO_INTERFACE;
}

static enum helper_status set_interface(struct client *client, const union helper_item *item)
{
    struct link *link = links_find(&client->helper->table.kernel->links, item->interface.index);
    const enum helper_status status =
        link ? interface_set(client->helper, link, &item->interface) : HELPER_NO_INTERFACE;

    return status == HELPER_DONE ? get_interface(client, item) : status;
}

static enum helper_status list_interfaces(struct client *client, const union helper_item *item)
{
    const struct links *links = &client->helper->table.kernel->links;

    for (enum family family = first_asked(item); family <= last_asked(client, item); family++) {
        for (uint32_t i = 0; i < links->count; i++)
            put_interface(client, &links->at[i], family);
    }
    return HELPER_DONE;
}

static enum helper_status hold_forwarding(struct client *client, const union helper_item *item)
{
    const enum helper_status status =
        settings_change(&client->helper->settings, ipv4_forwarding, 1);

    (void)item;
    if (status == HELPER_DONE && !client->holds_forwarding) {
        client->holds_forwarding = true;
        client->helper->forwarding_holders++;
    }
    return status;
}

static enum helper_status release_forwarding(struct client *client, const union helper_item *item)
{
    (void)item;
    if (client->holds_forwarding && --client->helper->forwarding_holders == 0)
        settings_undo(&client->helper->settings, ipv4_forwarding);
    client->holds_forwarding = false;
    return HELPER_DONE;
}

static enum helper_status set_forwarding(struct client *client, const union helper_item *item)
{
    const enum setting setting =
        item->family == FAMILY_IPV4 ? SETTING_IPV4_FORWARDING : SETTING_IPV6_FORWARDING;

    return settings_change(&client->helper->settings, (struct setting_key){setting, ALL_LINKS},
                           item->interface.forwarding != 0);
}

static enum helper_status start_listening(struct client *client, const union helper_item *item)
{
    client->listens = true;
    subscribe(&client->helper->table.subscribers, &client->subscriber, item->topics);
    return HELPER_DONE;
}

enum trait {
    NEEDS_ROUTES = 0x1,   /* the kernel's routes must be in the RIB first */
    CHANGES_ROUTES = 0x2, /* the kernel must have the change before the answer is sent */
};

static const struct verb {
    verb_fn *answer;
    enum helper_kind takes;
    uint32_t traits;
} verbs[HELPER_VERB_COUNT] = {
    [HELPER_CREATE_ROUTE] = {create_route, HELPER_ROUTE, NEEDS_ROUTES | CHANGES_ROUTES},
    [HELPER_SET_ROUTE] = {set_route, HELPER_ROUTE, NEEDS_ROUTES | CHANGES_ROUTES},
    [HELPER_DELETE_ROUTE] = {delete_route, HELPER_ROUTE, NEEDS_ROUTES | CHANGES_ROUTES},
    [HELPER_GET_ROUTE] = {get_route, HELPER_ROUTE, NEEDS_ROUTES},
    [HELPER_LIST_ROUTES] = {list_routes, HELPER_PREFIX, NEEDS_ROUTES},
    [HELPER_LIST_PREFIX] = {list_prefix, HELPER_PREFIX, NEEDS_ROUTES},
    [HELPER_FIND_BEST] = {find_best, HELPER_LOOKUP, 0},
    [HELPER_GET_INTERFACE] = {get_interface, HELPER_INTERFACE, 0},
    [HELPER_SET_INTERFACE] = {set_interface, HELPER_INTERFACE, NEEDS_ROUTES | CHANGES_ROUTES},
    [HELPER_LIST_INTERFACES] = {list_interfaces, HELPER_PREFIX, 0},
    [HELPER_HOLD_FORWARDING] = {hold_forwarding, HELPER_NOTHING, 0},
    [HELPER_RELEASE_FORWARDING] = {release_forwarding, HELPER_NOTHING, 0},
    [HELPER_LISTEN] = {start_listening, HELPER_TOPICS, 0},
    [HELPER_SET_FORWARDING] = {set_forwarding, HELPER_INTERFACE, 0},
    [HELPER_LIST_LINKS] = {list_links, HELPER_SELECTION, 0},
    [HELPER_COUNT_TRAFFIC] = {count_traffic, HELPER_SELECTION, 0},
    [HELPER_LIST_ADDRESSES] = {list_addresses, HELPER_SELECTION, 0},
    [HELPER_LIST_SERVERS] = {list_servers, HELPER_SELECTION, 0},
    [HELPER_LIST_NEIGHBOURS] = {list_neighbours, HELPER_SELECTION, 0},
    [HELPER_SET_LINK] = {set_link, HELPER_LINK, CHANGES_ROUTES},
    [HELPER_CREATE_ADDRESS] = {create_address, HELPER_ADDRESS, CHANGES_ROUTES},
    [HELPER_SET_ADDRESS] = {set_address, HELPER_ADDRESS, CHANGES_ROUTES},
    [HELPER_DELETE_ADDRESS] = {delete_address, HELPER_ADDRESS, CHANGES_ROUTES},
    [HELPER_SET_SERVERS] = {set_servers, HELPER_SERVERS, 0},
    [HELPER_SOLICIT_NEIGHBOUR] = {solicit_neighbour, HELPER_NEIGHBOUR, 0},
    [HELPER_FLUSH_NEIGHBOURS] = {flush_neighbours, HELPER_SELECTION, 0},
    [HELPER_RELEASE_LEASE] = {release_lease, HELPER_SELECTION, CHANGES_ROUTES},
    [HELPER_RENEW_LEASE] = {renew_lease, HELPER_SELECTION, CHANGES_ROUTES},
};

const char *verb_check(const struct frame *frame)
{
    const struct helper_route *route = frame_body(frame);

    if (frame->code >= HELPER_VERB_COUNT || !verbs[frame->code].answer ||
        verbs[frame->code].takes != frame->kind)
        return "an unknown kind of question";

    const char *fault = helper_check(frame);

    if (!fault && frame->kind == HELPER_ROUTE && nexthop_has_gateway(&route->nexthop) &&
        route->nexthop.gateway.family != route->prefix.family)
        return "a gateway of the other family";
    return fault;
}

bool verb_needs_routes(const struct kernel *kernel, const struct helper_message *question)
{
    /* Once there can be overlays, a lookup has to wait for them. */
    if (question->frame.kind == HELPER_LOOKUP)
        return kernel->policy.is_followed || lookup_needs_table(kernel, &question->item.lookup);
    if (question->frame.kind == HELPER_TOPICS)
        return (question->item.topics & helper_topic(HELPER_ROUTE)) != 0;
    return (verbs[question->frame.code].traits & NEEDS_ROUTES) != 0;
}

void verb_answer(struct client *client)
{
    const struct verb *verb = &verbs[client->question.frame.code];
    const union helper_item *item = &client->question.item;
    const bool is_possible =
        client->helper->has_ipv6 || helper_item_family(verb->takes, item) != FAMILY_IPV6;
    const enum helper_status status = is_possible ? verb->answer(client, item) : HELPER_NO_FAMILY;

    if (verb->traits & CHANGES_ROUTES)
        contests_finish_work(&client->helper->table.contests);
    if (listing_is_idle(&client->listing) && status != HELPER_PENDING)
        put_end(client->stream, status);
}

static bool take_over(struct helper *helper, const struct ledger_entry *entry)
{
    if (entry->frame.size > sizeof entry->interface || verb_check(&entry->frame))
        return false;
    switch (entry->frame.code) {
    case HELPER_CREATE_ROUTE:
        return rows_take_over(&helper->rows, entry);
    case HELPER_DELETE_ROUTE:
        return defaults_delete(&helper->table, &entry->route, entry->slot) == HELPER_DONE;
    case HELPER_SET_INTERFACE:
        return interface_take_over(helper, entry);
    default:
        return false;
    }
}

/* Nothing is sent until all rows are back, so the kernel keeps the routes that it has. */
void verbs_take_over(struct helper *helper, const struct ledger_entries *entries)
{
    kernel_await_main_table(helper->table.kernel);
    notify_follow_routes(helper);
    for (size_t i = 0; i < entries->count; i++) {
        uint32_t slot = entries->at[i].slot;

        if (!take_over(helper, &entries->at[i]))
            ledger_erase(&helper->table.ledger, &slot);
    }
    contests_finish_work(&helper->table.contests);
}

void verbs_forget(struct client *client)
{
    release_forwarding(client, NULL);
    listing_cancel(&client->listing);
    dns_abandon(client->helper->table.ifaces, &client->dns_waiter);
    subscribe(&client->helper->table.subscribers, &client->subscriber, 0);
}
