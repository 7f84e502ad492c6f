/* What Linux shows of its network to anybody: in /proc and /sys, and through Wine's DLL. */
#ifndef IPHLPAPI_MACHINE_MACHINE_H
#define IPHLPAPI_MACHINE_MACHINE_H

#include "iphlpapi/base/item_set.h"
#include "proc_text.h"
#include "sys_links.h"

struct link {
    const struct helper_link *state;
    bool has_ipv4;
    uint8_t first_ipv4[IPV4_BYTES];
};

/* The links and their addresses at one moment. It is empty when zeroed. */
struct machine {
    struct rows links;    /* of `struct helper_link`, by index */
    struct link *by_name; /* as many; NULL until they are read */
    enum link_detail detail;
    bool has_addresses[FAMILY_COUNT];
    struct rows addresses;
};

/*
 * These read only what the machine does not hold yet. The second reads the links' names too, and
 * its family may be FAMILY_ANY. The machine must be freed whatever the result.
 */
enum helper_status machine_read_links(struct machine *machine, enum link_detail detail);
enum helper_status machine_read(struct machine *machine, enum family family);
void machine_free(struct machine *machine);

const struct helper_link *machine_link(const struct machine *machine, uint32_t index);
struct link *machine_link_named(const struct machine *machine, const char *name);
struct helper_interface machine_interface(const struct helper_link *link, enum family family);

bool machine_has_ipv6(void);
/* Whether a link forwards, or with the name "all", the machine. */
bool machine_forwards(const char *name, enum family family);

/* Whether a question about `wanted`, which may be FAMILY_ANY, has answers of the family. */
static inline bool machine_shows(enum family wanted, enum family family)
{
    return (wanted == FAMILY_ANY || wanted == family) &&
           (family == FAMILY_IPV4 || machine_has_ipv6());
}

void machine_interfaces(const struct machine *machine, enum family family, struct rows *interfaces);
/* Of one link, or of all for index 0. Linux shows only IPv4's. */
void machine_neighbours(const struct machine *machine, uint32_t index, struct rows *neighbours);

/*
 * machine_routes.c: for each family, the main table's rows in the kernel's order, and then the
 * implied ones. The set must be freed whatever the result.
 */
enum helper_status machine_routes(const struct machine *machine, enum family family,
                                  struct item_set *routes);
/* Likewise, but for one family. The set has the default routes, and few others. */
enum helper_status machine_default_routes(const struct machine *machine, enum family family,
                                          struct item_set *routes);

/*
 * alone.c: answers a run's questions when there is no run, and reads as much of the machine as they
 * need. Every change is HELPER_NOT_ALLOWED.
 */
enum helper_status alone_answer(struct machine *machine, const struct helper_message *question,
                                struct rows *rows);

#endif
