/*
 * The one list of interfaces: each link of netlink/links.h as Windows programs know it, and what
 * they may change of it.
 *
 * `struct ifaces` is all that the folder shares. A link gets a `struct iface` once there is
 * something to keep for it: the addresses that the run has added (addresses.h), its name servers
 * (dns.h), or the identity of an *own* link.
 *
 * An own link is one that the run has made for a tunnel. It has a Windows name, description, GUID
 * and type of its own, and the run's programs may change all of it. Of the machine's links they may
 * only add addresses, if the run allows that. Nothing that they set outlasts the run.
 *
 * Requests go by a socket of this folder's, so that their results come back as events like anybody
 * else's. Each function that changes something has read those by the time that it returns.
 */
#ifndef RTM_RUN_IFACE_IFACE_H
#define RTM_RUN_IFACE_IFACE_H

#include "lib/wire/table.h"
#include "rtm-run/krt/kernel.h"

enum {
    SERVER_LISTS = 3 /* DNS for each family, and WINS */
};

struct added_address {
    struct helper_address given;
    uint64_t valid_until; /* these two as now_ms counts, or NEVER */
    uint64_t preferred_until;
    bool has_record; /* the kernel is too old to mark the address as ours */
};

struct iface {
    struct {
        ARRAY_OF(struct added_address);
    } added;
    struct helper_servers servers[SERVER_LISTS]; /* of index 0 until they are set */
    /* The rest is for an own link. */
    uint32_t serial; /* of its Linux name; 0 for a link of the machine's */
    struct helper_link identity;
    struct control_source program;
    struct helper_address lease; /* that a TAP's driver has offered; of length 0 for none */
    uint64_t drops_out;          /* that the kernel's counters lack */
    bool has_told_resolver;
};

struct ifaces {
    struct kernel *kernel;
    struct mnl_socket *socket;
    struct dns *dns;
    struct task expiry; /* see addresses.h */
    /* Called before `drops_out` is read, so that a tunnel can bring it up to date. May be NULL. */
    void (*count_drops)(struct ifaces *ifaces);
    /* Tells a tunnel that a link is being deleted, perhaps by somebody else. */
    void (*note_deletion)(struct ifaces *ifaces, uint32_t index);
};

struct link_name {
    char chars[IF_NAMESIZE];
};

static inline bool is_own_link(const struct link *link)
{
    return link->iface && link->iface->serial != 0;
}

/* The link's state, which is made when it is first needed. */
struct iface *iface_of(struct link *link);
/* The link is being deleted. */
void iface_forget(struct link *link);

/* All but the metrics and the counters. */
struct helper_link iface_describe(const struct link *link);
/* Asks the kernel for the counters. */
void iface_count_traffic(struct ifaces *ifaces, const struct link *link, struct helper_link *into);
/* The link with that alias, in any case of ASCII's letters; or NULL. */
struct link *iface_named(const struct ifaces *ifaces, const char *alias);
/* Enables, disables or renames a link, or turns its DHCP on or off. */
enum helper_status iface_set(struct ifaces *ifaces, struct link *link,
                             const struct helper_link *wanted);
/* For an own link. */
enum helper_status iface_set_mtu(struct ifaces *ifaces, const struct link *link, enum family family,
                                 uint32_t mtu);

/* The Linux name for a run's own link. Serials count from 1, and none is used twice. */
struct link_name own_link_name(pid_t run, uint32_t serial);
/*
 * Call it in the same turn as making the link, which has that serial's name and this index. Of the
 * identity, the type, GUID, alias, description and HELPER_LINK_DHCP count. NULL if the link has
 * gone.
 */
struct link *iface_adopt(struct ifaces *ifaces, uint32_t index, uint32_t serial,
                         const struct helper_link *identity, const struct control_source *program);

/* Links may move or go in these two. The second sends a request first, and gives its errno or 0. */
void iface_read_events(const struct ifaces *ifaces);
int32_t iface_request(struct ifaces *ifaces, union netlink_buffer *request);
/* Logs that a program may not do that to the link, and gives HELPER_NOT_ALLOWED. */
enum helper_status iface_refuse(const struct ifaces *ifaces, const struct link *link,
                                const char *deed, const char *reason);

/* neighbours.c: the kernel's caches of ARP and neighbour discovery. */

typedef void neighbour_fn(const struct helper_neighbour *neighbour, void *context);

enum helper_status neighbours_visit(const struct helper_selection *selection, neighbour_fn *visit,
                                    void *context);
enum helper_status neighbour_solicit(struct ifaces *ifaces, const struct helper_neighbour *key);
/* The administrator's permanent entries stay. */
enum helper_status neighbours_flush(struct ifaces *ifaces,
                                    const struct helper_selection *selection);

#endif
