/* The caches are small, so each question reads them anew. */
#include <errno.h>
#include <linux/neighbour.h>
#include <string.h>

#include "rtm-run/iface/iface.h"

struct reader {
    const struct helper_selection *selection;
    neighbour_fn *visit;
    void *context;
    bool skips_fixed;
};

struct neighbours {
    ARRAY_OF(struct helper_neighbour);
};

/* Whether the entry is somebody's configuration, and not only the kernel's memory. */
static bool is_fixed(const struct nlmsghdr *message)
{
    const struct ndmsg *head = mnl_nlmsg_get_payload(message);
    const struct nlattr *more = netlink_attribute(message, sizeof *head, NDA_FLAGS_EXT);

    return (head->ndm_state & (NUD_PERMANENT | NUD_NOARP)) || (head->ndm_flags & NTF_EXT_LEARNED) ||
           (more && (mnl_attr_get_u32(more) & NTF_EXT_MANAGED));
}

static void take_neighbour(const struct nlmsghdr *message, void *context)
{
    const struct reader *reader = context;
    const struct ndmsg *head = mnl_nlmsg_get_payload(message);
    const struct nlattr *address = netlink_attribute(message, sizeof *head, NDA_DST);
    const struct nlattr *mac = netlink_attribute(message, sizeof *head, NDA_LLADDR);
    struct helper_neighbour neighbour = {.is_router = (head->ndm_flags & NTF_ROUTER) != 0,
                                         .interface_index = (uint32_t)head->ndm_ifindex,
                                         .state = head->ndm_state};
    const struct helper_selection *selection = reader->selection;

    if (!address || (reader->skips_fixed && is_fixed(message)) ||
        (head->ndm_family != AF_INET && head->ndm_family != AF_INET6) ||
        (selection->index != 0 && selection->index != neighbour.interface_index))
        return;
    neighbour.address = netlink_address(address);
    if (mac && mnl_attr_get_payload_len(mac) <= sizeof neighbour.mac) {
        neighbour.mac_length = (uint8_t)mnl_attr_get_payload_len(mac);
        memcpy(neighbour.mac, mnl_attr_get_payload(mac), neighbour.mac_length);
    }
    if (neighbour.address.length > 0 &&
        (selection->family == FAMILY_ANY || selection->family == neighbour.address.family))
        reader->visit(&neighbour, reader->context);
}

static enum helper_status read_all(struct reader *reader)
{
    union netlink_buffer buffer;
    struct dump dump;

    netlink_begin(&buffer.message, RTM_GETNEIGH, sizeof(struct ndmsg));
    dump_start(&dump, &buffer.message, false, take_neighbour, reader);
    return dump_finish(&dump) == 0 ? HELPER_DONE : HELPER_UNREADABLE;
}

enum helper_status neighbours_visit(const struct helper_selection *selection, neighbour_fn *visit,
                                    void *context)
{
    return read_all(&(struct reader){selection, visit, context, false});
}

static struct ndmsg *begin_request(union netlink_buffer *buffer, uint16_t type,
                                   const struct helper_neighbour *key)
{
    struct ndmsg *head = netlink_begin(&buffer->message, type, sizeof *head);

    head->ndm_family = socket_family(key->address.family);
    head->ndm_ifindex = (int32_t)key->interface_index;
    mnl_attr_put(&buffer->message, NDA_DST, address_size(key->address.family), key->address.bytes);
    return head;
}

enum helper_status neighbour_solicit(struct ifaces *ifaces, const struct helper_neighbour *key)
{
    const struct link *link = links_find(&ifaces->kernel->links, key->interface_index);
    union netlink_buffer buffer;

    if (!link)
        return HELPER_NO_INTERFACE;
    /* Using a fixed entry would make it an ordinary one. */
    begin_request(&buffer, RTM_GETNEIGH, key);
    if (netlink_request(ifaces->socket, &buffer) == 0 && is_fixed(&buffer.message))
        return HELPER_DONE;
    if (ifaces->kernel->dry_run)
        return iface_refuse(ifaces, link, "ask for a neighbour on", "this is a dry run");
    begin_request(&buffer, RTM_NEWNEIGH, key)->ndm_flags = NTF_USE;
    buffer.message.nlmsg_flags |= NLM_F_CREATE;

    const int32_t error = netlink_request(ifaces->socket, &buffer);

    if (error == 0)
        return HELPER_DONE;
    iface_refuse(ifaces, link, "ask for a neighbour on", strerror(error));
    return HELPER_REFUSED;
}

static void collect(const struct helper_neighbour *neighbour, void *context)
{
    struct neighbours *learned = context;

    *ARRAY_ADD(learned) = *neighbour;
}

enum helper_status neighbours_flush(struct ifaces *ifaces, const struct helper_selection *selection)
{
    struct neighbours learned = {0};
    union netlink_buffer buffer;

    if (ifaces->kernel->dry_run)
        return HELPER_DONE;

    const enum helper_status status =
        read_all(&(struct reader){selection, collect, &learned, true});

    for (size_t i = 0; i < learned.count; i++) {
        begin_request(&buffer, RTM_DELNEIGH, &learned.at[i]);
        netlink_request(ifaces->socket, &buffer);
    }
    ARRAY_CLEAR(&learned);
    return status;
}
