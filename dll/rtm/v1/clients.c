#include "rtm/v1/clients.h"

#include "rtm/v1/time_stamp.h"

/* As a client's EntityInstanceId, it leaves an RTMv2 entity free to have the same protocol. */
#define CLIENT_INSTANCE UINT64_C(0xffffffff)

static struct v1_clients *clients_of(struct observer *observer)
{
    return observer ? CONTAINER_OF(observer, struct v1_clients, observer) : NULL;
}

/* The one after `client`, or the first if that is NULL. */
static struct v1_client *next_client(const struct v1_clients *clients,
                                     const struct v1_client *client)
{
    struct link *link = client ? client->in_clients.next : clients->list.next;

    return link == &clients->list ? NULL : CONTAINER_OF(link, struct v1_client, in_clients);
}

/* False if the network has no route. */
static bool describe_best(const struct v1_clients *clients, const struct dest *dest,
                          union v1_route *described)
{
    const struct v1_view view = {clients->family, &clients->store};
    const struct route *best = dest ? v1_best(view, dest) : NULL;

    if (best)
        v1_describe(view, dest, best, described);
    return best != NULL;
}

static void note_previous_best(struct v1_clients *clients, const struct dest *dest)
{
    struct v1_message *message = &clients->message;

    message->flags = describe_best(clients, dest, &message->previous) ? RTM_PREVIOUS_BEST_ROUTE : 0;
}

static void note_current_best(struct v1_clients *clients, const struct dest *dest)
{
    struct v1_message *message = &clients->message;

    if (dest && clients->family->settle)
        clients->family->settle(&clients->store, dest);
    if (describe_best(clients, dest, &message->current))
        message->flags |= RTM_CURRENT_BEST_ROUTE;
    if (message->flags == RTM_ROUTE_CHANGED &&
        !v1_routes_differ(clients->family, &message->current, &message->previous))
        message->flags = RTM_NO_CHANGE;
}

static void publish(struct table *table, const struct v1_clients *clients,
                    const struct v1_client *author)
{
    if (clients->message.flags == RTM_NO_CHANGE)
        return;
    for (struct v1_client *client = NULL; (client = next_client(clients, client)) != NULL;) {
        if (client != author && client->mailbox.event)
            v1_mailbox_post(table, &client->mailbox, &clients->message);
    }
}

void v1_change_begin(struct v1_clients *clients, const struct dest *dest)
{
    clients->changing = true;
    note_previous_best(clients, dest);
}

void v1_change_end(struct table *table, struct v1_clients *clients, const struct dest *dest,
                   const struct v1_client *author)
{
    ASSERT_LOCKED(table);
    clients->changing = false;
    note_current_best(clients, dest);
    publish(table, clients, author);
}

/* These two see what no RTMv1 call does: expiries, and the changes of RTMv2. */
static void before_change(struct observer *observer, struct table *table, struct dest *dest)
{
    struct v1_clients *clients = clients_of(observer);

    (void)table;
    if (!clients->changing)
        note_previous_best(clients, dest);
}

static void after_change(struct observer *observer, struct table *table, struct dest *dest,
                         // cppcheck-suppress constParameter ; the signature is the observers'
                         struct route *changed)
{
    struct v1_clients *clients = clients_of(observer);

    if (changed->state != ROUTE_LIVE && clients->family->forget)
        clients->family->forget(&clients->store, dest, changed);
    if (clients->changing)
        return;
    note_current_best(clients, dest);
    /* The destination's own time of change is not set yet. */
    if (changed == dest_best_route(dest, V1_VIEW))
        clients->message.current.header.RR_TimeStamp = v1_time_stamp(table_utc_time(table));
    publish(table, clients, NULL);
}

static void free_client(struct v1_client *client)
{
    list_remove(&client->in_clients);
    v1_mailbox_close(&client->mailbox);
    os_free(client);
}

static void free_clients(struct observer *observer, struct table *table)
{
    struct v1_clients *clients = clients_of(observer);

    (void)table;
    for (struct v1_client *client = next_client(clients, NULL), *next; client; client = next) {
        next = next_client(clients, client);
        free_client(client);
    }
    v1_details_clear(&clients->store);
    os_free(clients);
}

static const struct observer_calls clients_calls = {
    .before = before_change,
    .after = after_change,
    .table_ended = free_clients,
};

static struct v1_clients *find_clients(const struct table *table)
{
    return clients_of(observer_find(table, &clients_calls));
}

struct v1_view v1_view_of(const struct table *table, const struct v1_family *family)
{
    const struct v1_clients *clients = find_clients(table);

    return (struct v1_view){family, clients ? &clients->store : NULL};
}

static object_handle client_handle(const struct v1_client *client)
{
    return slot_handle(&client->entity->slot) | ID_TWIN;
}

struct v1_client *v1_client_find(const struct table *table, object_handle handle)
{
    const struct v1_clients *clients = find_clients(table);

    ASSERT_LOCKED(table);
    for (struct v1_client *client = NULL;
         clients && (client = next_client(clients, client)) != NULL;) {
        if (client_handle(client) == handle)
            return client->leaving ? NULL : client;
    }
    return NULL;
}

/* Takes *spare for the list of clients if the table has none. */
static void add_client(struct table *table, const struct v1_family *family,
                       struct v1_client *client, struct v1_clients **spare)
{
    struct v1_clients *clients = find_clients(table);

    if (!clients) {
        clients = *spare;
        *spare = NULL;
        clients->family = family;
        list_init(&clients->list);
        observer_attach(table, &clients->observer, &clients_calls);
    }
    client->clients = clients;
    client->entity->pins++;
    list_append(&clients->list, &client->in_clients);
}

object_handle v1_client_register(struct call *call, const struct v1_client_terms *terms)
{
    const struct registration request = {.id = CLIENT_INSTANCE << 32 | terms->protocol,
                                         .protocol = terms->protocol};
    /* Both come first, so that nothing can fail once the entity exists. */
    struct v1_client *client = os_alloc(sizeof *client);
    struct v1_clients *spare = os_alloc(sizeof *spare);
    object_handle handle = 0;

    call_expect(call, client && spare, STATUS_OUT_OF_MEMORY);
    call_register(call, "ProtocolFamily", &terms->family->table, &request);
    if (client && spare && call_ok(call)) {
        *client = (struct v1_client){.entity = call->caller,
                                     .single_route = terms->single_route,
                                     .mailbox.event = terms->event};
        add_client(call->table, terms->family, client, &spare);
        handle = client_handle(client);
        call_announce(call);
        if (terms->event && call->table->state == TABLE_OPEN)
            workers_require(call->table, &v1_reminder_job);
    } else {
        os_free(client);
    }
    os_free(spare);
    return handle;
}

void v1_client_remove(struct table *table, struct v1_client *client)
{
    struct v1_clients *clients = client->clients;
    struct entity *entity = client->entity;

    ASSERT_LOCKED(table);
    free_client(client);
    if (list_is_empty(&clients->list)) {
        observer_detach(table, &clients->observer);
        free_clients(&clients->observer, table);
    }
    /* An RTMv2 client may have deregistered the entity already. */
    if (entity->state == ENTITY_ACTIVE)
        entity_deregister(table, entity);
    entity_unpin(table, entity);
}
