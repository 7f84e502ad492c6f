/* What Linux shows of its network to anybody: through Wine's DLL, and in /proc. */
#ifndef IPHLPAPI_MACHINE_MACHINE_H
#define IPHLPAPI_MACHINE_MACHINE_H

#include "iphlpapi/base/item_set.h"
#include "proc_text.h"

struct link {
    char name[LINK_NAME_BYTES];
    uint32_t index;
    uint32_t mtu;
    bool connected;
    bool has_ipv4;
    uint8_t first_ipv4[IPV4_BYTES];
};

/* The links and their addresses at one moment. */
struct machine {
    bool has_ipv6;
    uint32_t link_count;
    struct link *links; /* in the order of their names */
    struct rows addresses;
};

/* The machine must be freed whatever the result. */
enum helper_status machine_read(struct machine *machine);
void machine_free(struct machine *machine);

const struct link *machine_link(const struct machine *machine, uint32_t index);
struct link *machine_link_named(const struct machine *machine, const char name[LINK_NAME_BYTES]);
struct helper_interface machine_interface(const struct link *link, enum family family);

/* Whether a question about `wanted`, which may be FAMILY_ANY, has answers of the family. */
static inline bool machine_shows(const struct machine *machine, enum family wanted,
                                 enum family family)
{
    return (wanted == FAMILY_ANY || wanted == family) &&
           (family == FAMILY_IPV4 || machine->has_ipv6);
}

void machine_interfaces(const struct machine *machine, enum family family, struct rows *interfaces);

/*
 * machine_routes.c: for each family, the main table's rows in the kernel's order, and then the
 * implied ones. The set must be freed whatever the result.
 */
enum helper_status machine_routes(const struct machine *machine, enum family family,
                                  struct item_set *routes);

/* alone.c: answers a run's questions when there is no run. Every change is HELPER_NOT_ALLOWED. */

enum helper_status alone_answer(const struct helper_message *question, struct rows *rows);

#endif
