/* A million routes share a few objects, so the latest answers are remembered. */
#include "rtm-run/netlink/objects.h"

#include <linux/nexthop.h>
#include <linux/rtnetlink.h>

enum {
    REMEMBERED = 256
};

static struct mnl_socket *asker; /* NULL until a route needs an object */
static struct {
    uint32_t id; /* the kernel gives none the number 0 */
    struct object_paths paths;
} remembered[REMEMBERED];

static bool fetch(uint32_t id, union netlink_buffer *buffer)
{
    netlink_begin(&buffer->message, RTM_GETNEXTHOP, sizeof(struct nhmsg));
    mnl_attr_put_u32(&buffer->message, NHA_ID, id);
    return netlink_request(asker, buffer) == 0;
}

static void add_path(struct object_paths *paths, const struct nlmsghdr *message)
{
    const struct nhmsg *head = mnl_nlmsg_get_payload(message);
    const struct nlattr *link = netlink_attribute(message, sizeof *head, NHA_OIF);
    const struct nlattr *gateway = netlink_attribute(message, sizeof *head, NHA_GATEWAY);

    if (link)
        *ARRAY_ADD(paths) = (struct object_path){
            {.interface_index = mnl_attr_get_u32(link),
             .gateway = gateway ? netlink_address(gateway) : (struct prefix){0}},
            (head->nh_flags & RTNH_F_ONLINK) != 0};
}

/* A group's members are never groups. */
static void read_paths(uint32_t id, struct object_paths *paths)
{
    union netlink_buffer object;
    union netlink_buffer member;

    if (!fetch(id, &object))
        return;
    add_path(paths, &object.message);

    const struct nlattr *group =
        netlink_attribute(&object.message, sizeof(struct nhmsg), NHA_GROUP);
    const struct nexthop_grp *members = group ? mnl_attr_get_payload(group) : NULL;

    for (size_t i = 0; group && i < mnl_attr_get_payload_len(group) / sizeof *members; i++) {
        if (fetch(members[i].id, &member))
            add_path(paths, &member.message);
    }
}

const struct object_paths *object_paths(uint32_t id)
{
    struct object_paths *paths = &remembered[id % REMEMBERED].paths;

    if (!asker)
        asker = netlink_open(0);
    if (remembered[id % REMEMBERED].id != id) {
        remembered[id % REMEMBERED].id = id;
        ARRAY_CLEAR(paths);
        read_paths(id, paths);
    }
    return paths;
}

bool objects_forget(void)
{
    for (uint32_t i = 0; asker && i < REMEMBERED; i++)
        remembered[i].id = 0;
    return asker != NULL;
}
