#include "rtm-run/netlink/rules.h"

#include <linux/rtnetlink.h>
#include <string.h>
#include <unistd.h>

static bool fits_ordinary(const struct nlattr *attribute)
{
    const struct fib_rule_uid_range *users = mnl_attr_get_payload(attribute);

    switch (mnl_attr_get_type(attribute)) {
    case FRA_IIFNAME: /* the kernel says "lo" for the machine's own packets */
        return strcmp(mnl_attr_get_str(attribute), "lo") == 0;
    case FRA_FWMARK:
        return mnl_attr_get_u32(attribute) == 0;
    case FRA_UID_RANGE:
        return users->start <= getuid() && getuid() <= users->end;
    case FRA_OIFNAME:
    case FRA_TUN_ID:
    case FRA_L3MDEV:
    case FRA_IP_PROTO:
    case FRA_SPORT_RANGE:
    case FRA_DPORT_RANGE:
        return false;
    default:
        return true;
    }
}

static int take_attribute(const struct nlattr *attribute, void *context)
{
    struct rule *rule = context;

    switch (mnl_attr_get_type(attribute)) {
    case FRA_PRIORITY:
        rule->priority = mnl_attr_get_u32(attribute);
        break;
    case FRA_TABLE:
        rule->table = mnl_attr_get_u32(attribute);
        break;
    case FRA_GOTO:
        rule->target = mnl_attr_get_u32(attribute);
        break;
    case FRA_SUPPRESS_PREFIXLEN:
        rule->suppressed_length = (int32_t)mnl_attr_get_u32(attribute);
        break;
    case FRA_DST:
        rule->destination = prefix_cut(netlink_address(attribute), rule->destination.length);
        break;
    default:
        rule->fits_ordinary &= fits_ordinary(attribute);
    }
    return MNL_CB_OK;
}

struct loader {
    struct rules *rules;
    enum family family;
};

static void take_rule(const struct nlmsghdr *message, void *context)
{
    const struct loader *loader = context;
    const struct fib_rule_hdr *head = mnl_nlmsg_get_payload(message);
    struct rule *rule = ARRAY_ADD(loader->rules);

    *rule = (struct rule){.action = head->action,
                          .table = head->table,
                          .suppressed_length = -1,
                          .destination = {(uint8_t)loader->family, head->dst_len, {0}},
                          .is_inverted = (head->flags & FIB_RULE_INVERT) != 0,
                          .fits_ordinary = head->src_len == 0 && head->tos == 0};
    mnl_attr_parse(message, sizeof *head, take_attribute, rule);
    if (head->flags & FIB_RULE_UNRESOLVED)
        rule->action = FR_ACT_NOP;
}

/* A change during the dump brings an event, upon which the caller loads again. */
void rules_load(struct rules *rules, enum family family)
{
    union netlink_buffer buffer;
    struct fib_rule_hdr *head = netlink_begin(&buffer.message, RTM_GETRULE, sizeof *head);
    struct dump dump;

    head->family = socket_family(family);
    ARRAY_CLEAR(rules);
    dump_start(&dump, &buffer.message, false, take_rule, &(struct loader){rules, family});
    dump_finish(&dump);
}
