/*
 * rtm-run's side of IP Helper: it answers the questions of lib/wire/helper.h, and tells the
 * subscribers what changes.
 *
 * `struct helper` is all that the clients share, and `struct client` is what belongs to one. A
 * `struct row` (view.h) is a route that a program made through IP Helper. It belongs to the run,
 * and `struct rows` (rows.h) keeps them all. A `struct interface` has the settings of one link that
 * the kernel knows nothing of, and `struct settings` (link_settings.h) those that it does.
 *
 * A question comes up a stream to clients.c, which holds it until the kernel's events have been
 * read. The table in verbs.c names the function that answers it. For a new route that is
 * rows_create, which makes a row and offers it to the RIB like any other route. The change goes to
 * the kernel, and `struct contests` (contest.h) sees to it that packets follow. It is written in
 * the ledger (ledger.h), the subscribers hear of it, and only then is the answer sent. view.c shows
 * the RIB's routes as Windows would, lookup.c asks the kernel, and notify.c follows what others
 * change.
 */
#ifndef RTM_RUN_IPHELPER_HELPER_H
#define RTM_RUN_IPHELPER_HELPER_H

#include "rtm-run/iface/dns.h"
#include "rtm-run/iphelper/link_settings.h"
#include "rtm-run/iphelper/route_listing.h"
#include "rtm-run/iphelper/rows.h"

struct helper {
    struct table table;
    struct rows rows;
    struct settings settings;
    struct links_observer links_observer;
    struct rib_observer rib_observer;
    bool observes_rib;
    bool has_ipv6;
    uint32_t forwarding_holders;
};

struct client {
    struct helper *helper;
    struct stream *stream;
    struct helper_message question;
    uint64_t asked_at; /* NEVER unless the question waits for its answer */
    /* The questions that were sent ahead of their turn. The first `taken` have had it. */
    struct {
        ARRAY_OF(struct helper_route_question);
        size_t taken;
    } ahead;
    struct listing listing;
    struct subscriber subscriber;
    struct dns_waiter dns_waiter;
    bool awaits_dns;
    bool listens;
    bool holds_forwarding;
    bool was_identified;
};

static inline enum family last_family(const struct helper *helper)
{
    return helper->has_ipv6 ? FAMILY_IPV6 : FAMILY_IPV4;
}

/* interfaces.c: IP Helper's interface rows: one for each family of each link. */

struct helper_interface interface_describe(const struct helper *helper, const struct link *link,
                                           enum family family);
/* If it fails, nothing has changed. */
enum helper_status interface_set(struct helper *helper, struct link *link,
                                 const struct helper_interface *wanted);
/* Gives the link the settings that an earlier run kept for it. False if it has gone. */
bool interface_take_over(struct helper *helper, const struct ledger_entry *entry);
void interface_forget(struct helper *helper, struct link *link);

/* notify.c: tells IP Helper's rows and subscribers what the kernel and rtm.dll's tables have
 * changed. */

void notify_follow_links(struct helper *helper);
/* Until somebody asks about routes, their changes cost nothing here. */
void notify_follow_routes(struct helper *helper);

/* link_verbs.c: the functions of the verbs for links, addresses, name servers and neighbours. */

typedef enum helper_status verb_fn(struct client *client, const union helper_item *item);

verb_fn list_links, count_traffic, set_link, release_lease, renew_lease;
verb_fn list_addresses, create_address, set_address, delete_address;
verb_fn list_servers, set_servers;
verb_fn list_neighbours, solicit_neighbour, flush_neighbours;

/* verbs.c: answers IP Helper's questions. A verb is a row of one table, and a function. */

/* Gives what is wrong with a question, or NULL. */
const char *verb_check(const struct frame *frame);
/* Whether the answer depends on the kernel's routes being in the RIB. */
bool verb_needs_routes(const struct kernel *kernel, const struct helper_message *question);
/* Puts the answer to the client's question in its stream, unless a listing goes on. */
void verb_answer(struct client *client);
/* Makes again the changes that an earlier run wrote in the ledger. */
void verbs_take_over(struct helper *helper, const struct ledger_entries *entries);
/* Gives up all that the client holds. */
void verbs_forget(struct client *client);

#endif
