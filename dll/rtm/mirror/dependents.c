#include "rtm/mirror/dependents.h"

#include <string.h>

struct key {
    struct tree_node node;
    uint32_t number; /* a hop's id, or the length that matched */
    uint8_t address[IPV6_BYTES];
};

/* In one of the trees, or else in the queue. */
struct reliance {
    struct key key;
    struct link in_queue;
    struct id_set dests;
};

static const struct key *key_of(const struct tree_node *node)
{
    return CONST_CONTAINER_OF(node, struct key, node);
}

static struct reliance *reliance_of(struct tree_node *node)
{
    return node ? CONTAINER_OF(node, struct reliance, key.node) : NULL;
}

static int32_t order_hops(const struct tree_node *a, const struct tree_node *b)
{
    return order_numbers(key_of(a)->number, key_of(b)->number);
}

/* By length first, so that a change passes over no lookup that a longer prefix shields from it. */
static int32_t order_lookups(const struct tree_node *a, const struct tree_node *b)
{
    const int32_t order = order_numbers(key_of(a)->number, key_of(b)->number);

    return order ? order : memcmp(key_of(a)->address, key_of(b)->address, IPV6_BYTES);
}

void dependents_init(struct dependents *dependents)
{
    *dependents = (struct dependents){.by_hop.order = order_hops, .by_lookup.order = order_lookups};
    list_init(&dependents->queue);
}

static void destroy(struct reliance *reliance)
{
    list_remove(&reliance->in_queue);
    id_set_clear(&reliance->dests);
    os_free(reliance);
}

static void enqueue(struct dependents *dependents, struct tree *tree, struct reliance *reliance)
{
    tree_remove(tree, &reliance->key.node);
    list_append(&dependents->queue, &reliance->in_queue);
}

void dependents_clear(struct dependents *dependents)
{
    while (dependents->by_hop.root)
        enqueue(dependents, &dependents->by_hop, reliance_of(dependents->by_hop.root));
    while (dependents->by_lookup.root)
        enqueue(dependents, &dependents->by_lookup, reliance_of(dependents->by_lookup.root));
    for (struct link *at = dependents->queue.next; at != &dependents->queue;) {
        struct reliance *reliance = CONTAINER_OF(at, struct reliance, in_queue);

        at = at->next;
        destroy(reliance);
    }
    dependents_init(dependents);
}

/* True if the key is new to the tree. */
static bool add(struct dependents *dependents, struct tree *tree, const struct key *key,
                const struct dest *dest)
{
    struct reliance *found = reliance_of(tree_find(tree, &key->node));
    struct reliance *made = found ? NULL : os_alloc(sizeof *made);
    struct reliance *reliance = found ? found : made;

    if (made) {
        made->key = *key;
        tree_insert(tree, &made->key.node);
    }
    if (!reliance || !id_set_add(&reliance->dests, dest->slot.id))
        dependents->incomplete = true;
    return made != NULL;
}

static struct reliance *find_hop(const struct dependents *dependents, object_id hop)
{
    const struct key key = {.number = hop};

    return reliance_of(tree_find(&dependents->by_hop, &key.node));
}

void dependents_add_hop(struct dependents *dependents, object_id hop, const struct dest *dest)
{
    add(dependents, &dependents->by_hop, &(struct key){.number = hop}, dest);
}

void dependents_remove_hop(struct dependents *dependents, object_id hop, const struct dest *dest)
{
    struct reliance *reliance = find_hop(dependents, hop);

    if (reliance)
        id_set_remove(&reliance->dests, dest->slot.id);
}

void dependents_forget_hop(struct dependents *dependents, object_id hop)
{
    struct reliance *reliance = find_hop(dependents, hop);

    if (!reliance)
        return;
    tree_remove(&dependents->by_hop, &reliance->key.node);
    destroy(reliance);
}

void dependents_add_lookup(struct dependents *dependents, const uint8_t address[IPV6_BYTES],
                           uint32_t matched, const struct dest *dest)
{
    struct key key = {.number = matched};

    memcpy(key.address, address, sizeof key.address);
    if (add(dependents, &dependents->by_lookup, &key, dest)) {
        dependents->lookup_count++;
        dependents->lookups_at[matched]++;
    }
}

void dependents_hop_changed(struct dependents *dependents, object_id hop)
{
    struct reliance *reliance = find_hop(dependents, hop);

    if (reliance)
        enqueue(dependents, &dependents->by_hop, reliance);
}

void dependents_prefix_changed(struct dependents *dependents, const struct trie_prefix *prefix)
{
    struct key first = {0};

    memcpy(first.address, prefix->bytes, sizeof first.address);
    for (; dependents->lookup_count > 0 && first.number <= prefix->length; first.number++) {
        while (dependents->lookups_at[first.number] > 0) {
            struct reliance *next =
                reliance_of(tree_next(&dependents->by_lookup, &first.node, true));

            if (!next || next->key.number != first.number ||
                !trie_prefix_covers(prefix, next->key.address))
                break;
            enqueue(dependents, &dependents->by_lookup, next);
            dependents->lookup_count--;
            dependents->lookups_at[first.number]--;
        }
    }
}

const struct dest *dependents_take(struct dependents *dependents)
{
    struct reliance *first = CONTAINER_OF(dependents->queue.next, struct reliance, in_queue);
    const object_id id = id_set_pick(&first->dests, &dependents->position);

    if (id == 0) {
        destroy(first);
        dependents->position = 0;
        return NULL;
    }
    id_set_remove(&first->dests, id);

    /* A slab keeps its memory while its table is open. */
    const struct dest *dest = dest_at(id);

    return dest->slot.epoch & EPOCH_IN_USE ? dest : NULL;
}
