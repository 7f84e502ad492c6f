#include "rtm/mgm/membership.h"

static int32_t membership_order(const struct tree_node *left, const struct tree_node *right)
{
    const struct membership_key *a = CONST_CONTAINER_OF(left, struct membership_key, node);
    const struct membership_key *b = CONST_CONTAINER_OF(right, struct membership_key, node);
    int32_t order = order_numbers(flow_rank(a->flow), flow_rank(b->flow));

    if (order == 0)
        order = order_numbers(a->owner, b->owner);
    if (order == 0)
        order = order_numbers(iface_rank(a->iface), iface_rank(b->iface));
    return order != 0 ? order : order_numbers(a->role, b->role);
}

static struct tree memberships = {.order = membership_order};

static struct membership *membership_of(struct tree_node *node)
{
    assert(os_lock_is_held(&mgm_monitor.lock));
    return node ? CONTAINER_OF(node, struct membership, key.node) : NULL;
}

struct membership_key membership_key(struct flow flow, const struct iface *iface, enum role role)
{
    return (struct membership_key){
        .flow = flow, .owner = iface_owner(iface)->serial.rank, .iface = iface->name, .role = role};
}

struct membership *membership_find(const struct membership_key *key)
{
    return membership_of(tree_find(&memberships, &key->node));
}

static struct membership *first_from(struct flow flow, client_serial owner)
{
    const struct membership_key key = {.flow = flow, .owner = owner};

    return membership_of(tree_next(&memberships, &key.node, true));
}

struct membership *membership_first(struct flow flow)
{
    return first_from(flow, 0);
}

struct membership *membership_next(const struct membership *membership)
{
    return membership_of(tree_next(&memberships, &membership->key.node, false));
}

struct membership *membership_of_next_flow(struct flow flow)
{
    return first_from(flow, UINT64_MAX);
}

client_serial membership_next_client(struct flow flow, client_serial after, client_serial except)
{
    const struct membership *found = first_from(flow, after + 1);

    if (found && found->key.owner == except && flow_rank(found->key.flow) == flow_rank(flow))
        found = first_from(flow, except + 1);
    return found && flow_rank(found->key.flow) == flow_rank(flow) ? found->key.owner : 0;
}

bool membership_covers(struct flow flow, const struct iface *iface, enum role role)
{
    struct membership_key key = membership_key(flow, iface, role);

    do {
        if (membership_find(&key))
            return true;
    } while (flow_widen(&key.flow));
    return false;
}

struct membership *membership_create(const struct membership_key *key, struct iface *iface)
{
    struct membership *membership = slab_alloc(&mgm_slabs[SLAB_MEMBERSHIPS], sizeof *membership);

    if (!membership)
        return NULL;
    membership->key = *key;
    tree_insert(&memberships, &membership->key.node);
    list_append(&iface->memberships[key->role], &membership->link);
    return membership;
}

void membership_withdraw(struct membership *membership)
{
    tree_remove(&memberships, &membership->key.node);
    list_remove(&membership->link);
}

void membership_free(struct membership *membership)
{
    list_remove(&membership->link);
    slab_free(&mgm_slabs[SLAB_MEMBERSHIPS], &membership->slot);
}
