/* A record in ADDRESS_TABLE is a throw route to the address, whose metric is the link's index. */
#include "rtm-run/iface/addresses.h"

#include <errno.h>
#include <string.h>

#include "lib/net/prefix_text.h"
#include "lib/text/printable.h"
#include "rtm-run/netlink/kaddress.h"

static struct added_address *find_added(const struct link *link, const struct prefix *address)
{
    for (size_t i = 0; link->iface && i < link->iface->added.count; i++) {
        if (prefix_equal(&link->iface->added.at[i].given.address, address))
            return &link->iface->added.at[i];
    }
    return NULL;
}

const struct link_address *address_find(const struct link *link, const struct prefix *address)
{
    for (uint32_t i = 0; i < link->address_count; i++) {
        if (prefix_equal(&link->addresses[i].own, address))
            return &link->addresses[i];
    }
    return NULL;
}

static uint32_t seconds_until(uint64_t time)
{
    const uint64_t now = now_ms();

    if (time == NEVER)
        return HELPER_FOREVER;
    return time > now ? (uint32_t)((time - now) / 1000) : 0;
}

/* The machine may have the same address with another length. */
static struct added_address *added_as(const struct link *link, const struct link_address *address)
{
    struct added_address *added = find_added(link, &address->own);

    return added && added->given.subnet_length == address->subnet.length ? added : NULL;
}

struct helper_address address_describe(const struct link *link, const struct link_address *address)
{
    const struct added_address *added = added_as(link, address);
    struct helper_address shown = {.address = address->own,
                                   .subnet_length = address->subnet.length,
                                   .interface_index = link->index,
                                   .valid_seconds = seconds_until(address->valid_until),
                                   .preferred_seconds = seconds_until(address->preferred_until)};

    if (added)
        shown = added->given;
    else
        address_guess_origins(&shown);
    if (added || is_own_link(link))
        shown.flags |= HELPER_ADDRESS_OF_RUN;
    if (seconds_until(added ? added->preferred_until : address->preferred_until) == 0 &&
        !(shown.flags & HELPER_SKIP_AS_SOURCE))
        shown.flags |= HELPER_DEPRECATED;
    if (address->is_duplicate)
        shown.flags |= HELPER_DUPLICATE;
    shown.tentative = address->tentative;
    shown.context = address->serial;
    return shown;
}

static void change_record(struct mnl_socket *socket, enum request_kind kind, uint8_t protocol,
                          uint32_t index, const struct prefix *address)
{
    const struct krt_params params = {
        .table = ADDRESS_TABLE, .metric = index, .protocol = protocol};
    union netlink_buffer buffer;

    kroute_put(&buffer.message, kind, &params, address, &(struct nexthops){.type = ROUTE_NONE});
    netlink_request(socket, &buffer);
}

static void forget(struct ifaces *ifaces, const struct link *link, struct added_address *added)
{
    struct iface *iface = link->iface;

    if (added->has_record)
        change_record(ifaces->socket, REQUEST_DELETE, ifaces->kernel->owner.params.protocol,
                      link->index, &added->given.address);
    *added = iface->added.at[--iface->added.count];
}

void address_forget(struct ifaces *ifaces, const struct link *link,
                    const struct link_address *address)
{
    struct added_address *added = added_as(link, address);

    if (added)
        forget(ifaces, link, added);
}

/* A dry run prints the change, and takes its own request for the kernel's event. */
static void pretend(struct ifaces *ifaces, const char *verb, const struct link *link,
                    const struct helper_address *address, const union netlink_buffer *request)
{
    char name[4 * IF_NAMESIZE];

    printable_copy(name, sizeof name, link->name);
    printf("%s address %s/%u dev %s\n", verb, address_to_text(&address->address).text,
           address->subnet_length, name);
    fflush(stdout);
    events_take_link(&ifaces->kernel->events, &request->message);
}

static int32_t send_add(struct ifaces *ifaces, const struct link *link,
                        const struct helper_address *address, bool replaces)
{
    const uint32_t index = link->index;
    union netlink_buffer buffer;

    kaddress_put_add(&buffer.message, address, ifaces->kernel->owner.params.protocol, replaces);
    if (ifaces->kernel->dry_run) {
        pretend(ifaces, replaces ? "replace" : "add", link, address, &buffer);
        return 0;
    }

    const int32_t error = iface_request(ifaces, &buffer);

    if (error != 0 || address->address.family != FAMILY_IPV6)
        return error;
    /* IPv6 announces a new address only a little later. */
    kaddress_put_key(&buffer.message, RTM_GETADDR, index,
                     &(struct link_address){.own = address->address, .subnet = address->address});
    if (netlink_request(ifaces->socket, &buffer) == 0)
        events_take_link(&ifaces->kernel->events, &buffer.message);
    return 0;
}

static enum helper_status refuse(const struct ifaces *ifaces, const struct link *link,
                                 const char *deed, const struct prefix *address, const char *reason)
{
    char words[128];

    snprintf(words, sizeof words, "%s the address %s on", deed, address_to_text(address).text);
    return iface_refuse(ifaces, link, words, reason);
}

/* The entry is made first, so that the listeners hear of the address as it was given. */
static enum helper_status add(struct ifaces *ifaces, struct link *link,
                              const struct helper_address *address, bool replaces)
{
    const uint8_t protocol = ifaces->kernel->owner.params.protocol;
    struct added_address *added = find_added(link, &address->address);
    const struct added_address before = added ? *added : (struct added_address){0};

    added = added ? added : ARRAY_ADD(&iface_of(link)->added);
    added->given = *address;
    added->valid_until = end_of_lifetime(address->valid_seconds);
    added->preferred_until = end_of_lifetime(address->preferred_seconds);
    task_hasten(&ifaces->expiry, added->valid_until);

    const int32_t error = send_add(ifaces, link, address, replaces);

    link = links_find(&ifaces->kernel->links, address->interface_index);
    added = link ? find_added(link, &address->address) : NULL;
    if (!added)
        return link ? HELPER_NO_ROW : HELPER_NO_INTERFACE;
    if (error != 0) {
        if (before.given.interface_index != 0)
            *added = before;
        else
            forget(ifaces, link, added);
        if (error == EEXIST)
            return HELPER_EXISTS;
        refuse(ifaces, link, "have", &address->address, strerror(error));
        return HELPER_REFUSED;
    }

    const struct link_address *present = address_find(link, &address->address);

    if (present && present->protocol != protocol && !is_own_link(link) && !added->has_record) {
        added->has_record = true;
        change_record(ifaces->socket, REQUEST_ADD, protocol, link->index, &address->address);
    }
    return HELPER_DONE;
}

static struct helper_address normalized(struct helper_address address,
                                        const struct helper_address *present)
{
    address.tentative = false;
    address.context = 0;
    address.flags &= HELPER_SKIP_AS_SOURCE;
    if (address.prefix_origin == HELPER_ORIGIN_UNCHANGED)
        address.prefix_origin = present ? present->prefix_origin : HELPER_ORIGIN_MANUAL;
    if (address.suffix_origin == HELPER_ORIGIN_UNCHANGED)
        address.suffix_origin = present ? present->suffix_origin : HELPER_ORIGIN_MANUAL;
    if (address.valid_seconds == 0)
        address.valid_seconds = address.preferred_seconds = HELPER_FOREVER;
    return address;
}

enum helper_status address_create(struct ifaces *ifaces, struct helper_address address)
{
    struct link *link = links_find(&ifaces->kernel->links, address.interface_index);
    const struct prefix *own = &address.address;

    if (!link)
        return HELPER_NO_INTERFACE;
    if (link_owns(link, own))
        return HELPER_EXISTS;
    if (!is_unicast(own) || (is_loopback(own) && link->index != LOOPBACK_INDEX))
        return HELPER_REFUSED;
    if (!is_own_link(link) && !ifaces->kernel->rib->options->allows_addresses)
        return refuse(ifaces, link, "add", own, "that takes --allow addresses");
    if (own->family == FAMILY_IPV6 && link_lacks_ipv6(link))
        return HELPER_NO_FAMILY;
    if (link->iface && link->iface->added.count == MAX_ADDED_ADDRESSES)
        return HELPER_TOO_MANY;
    address = normalized(address, NULL);
    return add(ifaces, link, &address, false);
}

static enum helper_status remove_from(struct ifaces *ifaces, const struct link *link,
                                      const struct link_address *address)
{
    const struct helper_address shown = address_describe(link, address);
    union netlink_buffer buffer;

    if (ifaces->kernel->dry_run) {
        kaddress_put_key(&buffer.message, RTM_DELADDR, link->index, address);
        pretend(ifaces, "delete", link, &shown, &buffer);
        return HELPER_DONE;
    }

    const int32_t error = kaddress_delete(ifaces->socket, link, address);

    if (error != 0 && error != EADDRNOTAVAIL && error != ENODEV)
        return refuse(ifaces, link, "delete", &shown.address, strerror(error));
    iface_read_events(ifaces);
    return HELPER_DONE;
}

/* Whoever replaces an address takes it over, and so replaces its mark. */
static bool is_runs(const struct ifaces *ifaces, const struct link *link,
                    const struct link_address *address)
{
    const struct added_address *added = added_as(link, address);

    return is_own_link(link) ||
           (added &&
            (added->has_record || address->protocol == ifaces->kernel->owner.params.protocol));
}

/* The run's own entry comes first, in case the machine has the address with another length too. */
static enum helper_status find(const struct ifaces *ifaces, const struct helper_address *key,
                               struct link **link, const struct link_address **address)
{
    *link = links_find(&ifaces->kernel->links, key->interface_index);
    *address = NULL;
    for (uint32_t i = 0; *link && i < (*link)->address_count; i++) {
        const struct link_address *each = &(*link)->addresses[i];

        if (prefix_equal(&each->own, &key->address) && (!*address || added_as(*link, each)))
            *address = each;
    }
    if (!*link)
        return HELPER_NO_INTERFACE;
    return *address ? HELPER_DONE : HELPER_NO_ROW;
}

enum helper_status address_delete(struct ifaces *ifaces, const struct helper_address *key)
{
    struct link *link;
    const struct link_address *address;
    const enum helper_status status = find(ifaces, key, &link, &address);

    if (status != HELPER_DONE)
        return status;
    return is_runs(ifaces, link, address)
               ? remove_from(ifaces, link, address)
               : refuse(ifaces, link, "delete", &key->address, "it is the machine's");
}

/* A lifetime that was read a moment ago has run down since. */
static bool is_near(uint32_t a, uint32_t b)
{
    return a == b || (a != HELPER_FOREVER && b != HELPER_FOREVER && (a > b ? a - b : b - a) <= 2);
}

enum helper_status address_set(struct ifaces *ifaces, struct helper_address address)
{
    struct link *link;
    const struct link_address *found;
    enum helper_status status = find(ifaces, &address, &link, &found);

    if (status != HELPER_DONE)
        return status;

    struct helper_address present = address_describe(link, found);

    address = normalized(address, &present);
    present = normalized(present, NULL);

    const bool changes_skipping = address.flags != present.flags;
    const bool changes_length = address.subnet_length != present.subnet_length;

    if (!is_runs(ifaces, link, found))
        return changes_skipping || changes_length ||
                       !is_near(address.valid_seconds, present.valid_seconds) ||
                       !is_near(address.preferred_seconds, present.preferred_seconds)
                   ? refuse(ifaces, link, "change", &address.address, "it is the machine's")
                   : HELPER_DONE;
    /* Linux cannot change an address's length. */
    if (!changes_length)
        return add(ifaces, link, &address, true);
    status = remove_from(ifaces, link, found);
    if (status != HELPER_DONE)
        return status;
    status = address_create(ifaces, address);
    if (status != HELPER_DONE)
        address_create(ifaces, present);
    return status;
}

static bool uses_dhcp(const struct link *link)
{
    return is_own_link(link) && (link->iface->identity.flags & HELPER_LINK_DHCP);
}

/* An address that a program has added itself stays, even if it is the lease's. */
static enum helper_status apply_lease(struct ifaces *ifaces, const struct link *link,
                                      bool is_in_use)
{
    struct helper_address lease = link->iface->lease;
    const struct added_address *added = find_added(link, &lease.address);

    lease.interface_index = link->index;
    lease.prefix_origin = lease.suffix_origin = HELPER_ORIGIN_DHCP;
    if (is_in_use && lease.address.length > 0 && !link_owns(link, &lease.address))
        return address_create(ifaces, lease);
    if (!is_in_use && added && added->given.prefix_origin == HELPER_ORIGIN_DHCP)
        return address_delete(ifaces, &lease);
    return HELPER_DONE;
}

enum helper_status address_use_lease(struct ifaces *ifaces, uint32_t index, bool is_in_use)
{
    const struct link *link = links_find(&ifaces->kernel->links, index);

    if (!link)
        return HELPER_NO_INTERFACE;
    if (!uses_dhcp(link))
        return HELPER_UNSUPPORTED;
    if (is_in_use && link->iface->lease.address.length == 0)
        return HELPER_NO_ROW;
    return apply_lease(ifaces, link, is_in_use);
}

enum helper_status address_follow_dhcp(struct ifaces *ifaces, uint32_t index)
{
    const struct link *link = links_find(&ifaces->kernel->links, index);

    return link ? apply_lease(ifaces, link, uses_dhcp(link)) : HELPER_NO_INTERFACE;
}

enum helper_status address_offer_lease(struct ifaces *ifaces, uint32_t index,
                                       const struct helper_address *lease)
{
    const struct link *link = links_find(&ifaces->kernel->links, index);

    if (link && (!prefix_equal(&link->iface->lease.address, &lease->address) ||
                 link->iface->lease.subnet_length != lease->subnet_length))
        apply_lease(ifaces, link, false);
    link = links_find(&ifaces->kernel->links, index);
    if (link)
        link->iface->lease = *lease;
    return address_follow_dhcp(ifaces, index);
}

/* Removes the added addresses whose lifetimes end by that time, but none that was taken over. */
static void remove_ended(struct ifaces *ifaces, uint64_t time, bool of_own_links_too)
{
    const struct links *links = &ifaces->kernel->links;
    struct {
        ARRAY_OF(struct helper_address);
    } keys = {0};

    for (const struct link *link = links->at; link < links->at + links->count; link++) {
        if (!link->iface || (is_own_link(link) && !of_own_links_too))
            continue;
        for (size_t i = 0; i < link->iface->added.count; i++) {
            const struct added_address *added = &link->iface->added.at[i];

            if (added->valid_until <= time)
                *ARRAY_ADD(&keys) = added->given;
            else
                task_hasten(&ifaces->expiry, added->valid_until);
        }
    }
    /* The newest go first, so that no other address of a subnet has to be promoted. */
    for (size_t i = keys.count; i-- > 0;) {
        struct link *link;
        const struct link_address *address;

        if (find(ifaces, &keys.at[i], &link, &address) == HELPER_DONE &&
            is_runs(ifaces, link, address))
            remove_from(ifaces, link, address);
    }
    ARRAY_CLEAR(&keys);
}

void addresses_expire(struct task *task)
{
    remove_ended(OWNER_OF(task, struct ifaces, expiry), now_ms(), true);
}

void addresses_undo(struct ifaces *ifaces)
{
    remove_ended(ifaces, NEVER, false);
}

struct recovery {
    struct mnl_socket *socket;
    uint8_t own;
    struct links links;
    struct seizure others;
};

static bool has_ended(struct recovery *recovery, uint8_t protocol)
{
    return protocol != 0 &&
           (protocol == recovery->own || seize(&recovery->others, protocol, lock_protocol));
}

static void take_record(const struct kroute *record, void *context)
{
    struct recovery *recovery = context;
    const struct link *link = links_find(&recovery->links, record->metric);

    if (!has_ended(recovery, record->protocol))
        return;
    for (uint32_t i = 0; link && i < link->address_count; i++) {
        if (prefix_equal(&link->addresses[i].own, &record->prefix))
            link->addresses[i].protocol = record->protocol;
    }
    change_record(recovery->socket, REQUEST_DELETE, record->protocol, record->metric,
                  &record->prefix);
}

void addresses_recover(struct mnl_socket *socket, uint8_t own)
{
    struct recovery recovery = {.socket = socket, .own = own};
    struct links *links = &recovery.links;
    uint32_t removed = 0;

    links_load(links);
    for (enum family family = 0; family < FAMILY_COUNT; family++)
        for_each_route(family, ADDRESS_TABLE, take_record, &recovery);
    for (struct link *link = links->at; link < links->at + links->count; link++) {
        for (uint32_t i = link->address_count; i-- > 0;) {
            if (!has_ended(&recovery, link->addresses[i].protocol))
                continue;
            removed += kaddress_delete(socket, link, &link->addresses[i]) == 0;
            link->addresses[i] = link->addresses[--link->address_count];
        }
        free(link->addresses);
    }
    free(links->at);
    seizure_end(&recovery.others);
    if (removed > 0)
        say("removed %u address%s that a killed rtm-run had added", removed,
            removed == 1 ? "" : "es");
}
