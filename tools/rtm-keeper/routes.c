/*
 * Any program of the prefix can store a route, so none is added without a line in the log.
 *
 * Each *round* reads the stored routes and the links afresh, and gives a route to the run if its
 * link is another than in the last round. So a route that a program deleted from the run stays away
 * while its link lasts. After the first round, one follows each change of a link, an address or
 * the stored routes.
 */
#include <inttypes.h>
#include <stdlib.h>

#include "ip-common/stored.h"
#include "keeper.h"
#include "lib/net/prefix_text.h"
#include "lib/os/win32_thread.h"

/* What became of a stored route in the last round. */
struct placement {
    struct stored_route stored; /* its interface is 0 unless the run was given the route there */
    DWORD obstacle;             /* why not, as the log has it */
};

struct placements {
    ARRAY_OF(struct placement);
};

struct indexes {
    ARRAY_OF(uint32_t);
};

struct round {
    bool is_first;
    struct links links;
    struct indexes new_links;
    struct placements placements;
    bool lacks_gateway; /* an on-link row could bring a route's gateway within reach */
};

/* IP Helper's thread leaves its news here. */
static HANDLE changed;
static SRWLOCK lock = SRWLOCK_INIT;
static struct indexes new_links;

/* These are for the thread that makes the rounds. */
static struct placements placed; /* in placement_order */
static HANDLE stored_changed;
static HANDLE link_listener;
static HANDLE address_listener;
static HANDLE row_listener;

static void warn(const char *text)
{
    report(KEEPER_WARNING "%s", text);
}

/* `reason` may be NULL. */
static void report_route(const char *beginning, const struct stored_route *stored,
                         const struct link *link, const char *reason)
{
    const struct ip_route *route = &stored->route;
    const char *link_name = link ? link->name : stored->link_name;
    char text[KEEPER_LINE_BYTES] = "";

    text_append(text, sizeof text, "%s the persistent route %s", beginning,
                prefix_to_text(&route->prefix).text);
    if (!prefix_is_zero(&route->gateway))
        text_append(text, sizeof text, " via %s", address_to_text(&route->gateway).text);
    if (*link_name != '\0')
        text_append(text, sizeof text, " dev %s", link_name);
    if (route->metric != UINT32_MAX)
        text_append(text, sizeof text, " metric %" PRIu32, route->metric);
    if (reason)
        text_append(text, sizeof text, ": %s", reason);
    report("%s", text);
}

static int placement_order(const void *first, const void *second)
{
    const struct stored_route *a = &((const struct placement *)first)->stored;
    const struct stored_route *b = &((const struct placement *)second)->stored;
    int order = prefix_order(&a->route.prefix, &b->route.prefix);

    order = order ? order : prefix_order(&a->route.gateway, &b->route.gateway);
    return order ? order : strcmp(a->link_name, b->link_name);
}

/* A link that was made again has lost its routes, even if it has its old index. */
static bool is_new(const struct round *round, uint32_t index)
{
    for (size_t i = 0; i < round->new_links.count; i++) {
        if (round->new_links.at[i] == index)
            return true;
    }
    return false;
}

/* Gives what is in the way, and logs that unless it was in the way last time too. */
static DWORD add_route(const struct round *round, const struct stored_route *stored,
                       DWORD last_obstacle)
{
    const struct link *link = link_at(&round->links, stored->route.interface_index);
    const DWORD status = link ? ip_route_create(&stored->route) : ERROR_DEV_NOT_EXIST;

    if (status == NO_ERROR || status == ERROR_OBJECT_ALREADY_EXISTS) {
        if (status == NO_ERROR || round->is_first)
            report_route(status == NO_ERROR ? KEEPER_NOTE "added" : KEEPER_NOTE "already has",
                         stored, link, NULL);
        return NO_ERROR;
    }
    if (status == last_obstacle)
        return status;
    if (link)
        report_route(KEEPER_WARNING "cannot add", stored, link, reason_for(status).text);
    else
        report_route(KEEPER_WARNING "cannot yet add", stored, NULL,
                     stored->link_name[0] != '\0' ? "there is no such interface"
                                                  : "its gateway is on no interface's subnet");
    return status;
}

static void place(struct round *round, const struct stored_route *stored)
{
    static const struct placement nowhere = {.obstacle = NO_ERROR};
    struct placement now = {.stored = *stored};
    const struct placement *found =
        placed.count == 0 ? NULL
                          : bsearch(&now, placed.at, placed.count, sizeof now, placement_order);

    stored_locate(&round->links, &now.stored);

    /* A route that was stored during the run was also added, by the command that stored it. */
    const struct placement unknown = round->is_first ? nowhere : now;
    const struct placement *last = found ? found : &unknown;
    const uint32_t last_index = last->stored.route.interface_index;
    const uint32_t index = now.stored.route.interface_index;
    const bool goes_by_gateway = stored->link_name[0] == '\0';

    if (index == 0 || index != last_index || is_new(round, index))
        now.obstacle = add_route(round, &now.stored, last->obstacle);
    /* The link has lost the gateway's subnet, and would get packets that nobody there takes. */
    if (goes_by_gateway && last_index != 0 && last_index != index)
        ip_route_delete(&last->stored.route);
    if (now.obstacle != NO_ERROR)
        now.stored.route.interface_index = 0;
    round->lacks_gateway |= goes_by_gateway && index == 0;
    *ARRAY_ADD(&round->placements) = now;
}

/* cppcheck-suppress constParameter ; the callbacks' types are fixed */
static void WINAPI hear_link(void *context, MIB_IPINTERFACE_ROW *row, MIB_NOTIFICATION_TYPE type)
{
    (void)context;
    AcquireSRWLockExclusive(&lock);
    if (type == MibAddInstance && row->Family == AF_INET)
        *ARRAY_ADD(&new_links) = row->InterfaceIndex;
    ReleaseSRWLockExclusive(&lock);
    SetEvent(changed);
}

static void WINAPI hear_address(void *context, MIB_UNICASTIPADDRESS_ROW *row,
                                MIB_NOTIFICATION_TYPE type)
{
    (void)context;
    (void)row;
    (void)type;
    SetEvent(changed);
}

/* cppcheck-suppress constParameter */
static void WINAPI hear_row(void *context, MIB_IPFORWARD_ROW2 *row, MIB_NOTIFICATION_TYPE type)
{
    (void)context;
    if (type == MibAddInstance && row->NextHop.Ipv4.sin_addr.s_addr == 0)
        SetEvent(changed);
}

static void check_watching(DWORD status)
{
    if (status != NO_ERROR)
        report(KEEPER_WARNING "cannot watch for the links of persistent routes: %s",
               error_text(status).text);
}

static void listen_to_links(void)
{
    if (!link_listener)
        check_watching(NotifyIpInterfaceChange(AF_UNSPEC, hear_link, NULL, FALSE, &link_listener));
    if (!address_listener)
        check_watching(
            NotifyUnicastIpAddressChange(AF_UNSPEC, hear_address, NULL, FALSE, &address_listener));
}

/* Listening to rows costs a copy of the table, so it begins only when a route has need of it. */
static void listen_to_rows(void)
{
    if (row_listener)
        return;
    check_watching(NotifyRouteChange2(AF_INET, hear_row, NULL, FALSE, &row_listener));
    if (row_listener)
        SetEvent(changed); /* a row may have come since the round read the table */
}

static bool place_all(const struct stored_routes *stored, bool is_first, struct problem *problem)
{
    struct round round = {.is_first = is_first};

    if (!check_ip_helper(problem))
        return false;
    listen_to_links();
    AcquireSRWLockExclusive(&lock);
    round.new_links = new_links;
    new_links = (struct indexes){0};
    ReleaseSRWLockExclusive(&lock);

    const DWORD status = links_read(&round.links);

    if (status == NO_ERROR) {
        for (size_t i = 0; i < stored->count; i++)
            place(&round, &stored->at[i]);
        free(placed.at);
        placed = round.placements;
        if (placed.count > 0)
            qsort(placed.at, placed.count, sizeof *placed.at, placement_order);
    }
    if (round.lacks_gateway)
        listen_to_rows();
    links_free(&round.links);
    free(round.new_links.at);
    return status == NO_ERROR ||
           fail(problem, "cannot list the interfaces: %s", error_text(status).text);
}

static void make_round(bool is_first)
{
    struct stored_routes stored;
    struct problem problem;
    const DWORD status = stored_read(NULL, is_first ? warn : NULL, &stored);

    if (status != NO_ERROR)
        report(KEEPER_WARNING "cannot read all of the persistent routes: %s",
               error_text(status).text);

    const bool failed =
        (stored.count > 0 || link_listener) && !place_all(&stored, is_first, &problem);

    for (size_t i = 0; failed && i < stored.count; i++)
        report_route(KEEPER_WARNING "cannot add", &stored.at[i], NULL, problem.text);
    free(stored.at);
}

/* Until a route is stored, the keeper does not use IP Helper, and watches only the registry. */
static DWORD WINAPI make_rounds(void *first_round_done)
{
    const HANDLE events[] = {stored_changed, changed};
    DWORD woken = WAIT_OBJECT_0;

    for (bool is_first = true;; is_first = false) {
        if (woken == WAIT_OBJECT_0) /* a request to the registry serves for one change */
            check_watching(stored_signal_change(stored_changed));
        make_round(is_first);
        if (is_first)
            SetEvent(first_round_done);
        woken = WaitForMultipleObjects(ARRAYSIZE(events), events, FALSE, INFINITE);
        if (woken == WAIT_FAILED)
            return GetLastError();
    }
}

void add_stored_routes(void)
{
    HANDLE first_round_done = CreateEventW(NULL, TRUE, FALSE, NULL);

    changed = CreateEventW(NULL, FALSE, FALSE, NULL);
    stored_changed = CreateEventW(NULL, FALSE, FALSE, NULL);

    HANDLE thread = changed && stored_changed && first_round_done
                        ? win32_thread_create(make_rounds, first_round_done)
                        : NULL;

    if (!thread) {
        report(KEEPER_WARNING "cannot add the persistent routes: %s",
               error_text(GetLastError()).text);
        return;
    }
    CloseHandle(thread);
    WaitForSingleObject(first_round_done, INFINITE);
}
