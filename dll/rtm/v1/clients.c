#include "rtm/v1/roster.h"

#include "core/access/registration.h"
#include "rtm/debug/tables.h"
#include "rtm/mirror/mirror.h"
#include "rtm/v1/time_stamp.h"

/* As a client's EntityInstanceId, it leaves an RTMv2 entity free to have the same protocol. */
#define CLIENT_INSTANCE UINT64_C(0xffffffff)

static struct v1_roster *roster_of(struct observer *observer)
{
    return observer ? CONTAINER_OF(observer, struct v1_roster, observer) : NULL;
}

/* The one after `client`, or the first if that is NULL. */
static struct v1_client *next_client(const struct v1_roster *roster, const struct v1_client *client)
{
    struct link *link = client ? client->in_roster.next : roster->clients.next;

    return link == &roster->clients ? NULL : CONTAINER_OF(link, struct v1_client, in_roster);
}

/* False if the network has no route. */
static bool describe_best(const struct v1_roster *roster, const struct dest *dest,
                          union v1_route *described)
{
    const struct v1_view view = {roster->family, &roster->store};
    const struct route *best = dest ? v1_best(view, dest) : NULL;

    if (best)
        v1_describe(view, dest, best, described);
    return best != NULL;
}

static void note_previous_best(struct v1_roster *roster, const struct dest *dest)
{
    struct v1_message *message = &roster->message;

    message->flags = describe_best(roster, dest, &message->previous) ? RTM_PREVIOUS_BEST_ROUTE : 0;
}

static void note_current_best(struct v1_roster *roster, const struct dest *dest)
{
    struct v1_message *message = &roster->message;

    if (dest && roster->family->settle)
        roster->family->settle(&roster->store, dest);
    if (describe_best(roster, dest, &message->current))
        message->flags |= RTM_CURRENT_BEST_ROUTE;
    if (message->flags == RTM_ROUTE_CHANGED &&
        !v1_routes_differ(roster->family, &message->current, &message->previous))
        message->flags = RTM_NO_CHANGE;
}

static void publish(struct table *table, const struct v1_roster *roster,
                    const struct v1_client *author)
{
    if (roster->message.flags == RTM_NO_CHANGE)
        return;
    for (struct v1_client *client = NULL; (client = next_client(roster, client)) != NULL;) {
        if (client != author && client->mailbox.event)
            v1_mailbox_post(table, &client->mailbox, &roster->message);
    }
}

void v1_change_begin(struct v1_roster *roster, const struct dest *dest)
{
    roster->changing = true;
    note_previous_best(roster, dest);
}

void v1_change_end(struct table *table, struct v1_roster *roster, const struct dest *dest,
                   const struct v1_client *author)
{
    roster->changing = false;
    note_current_best(roster, dest);
    publish(table, roster, author);
}

/* These two see what no RTMv1 call does: expiries, and the changes of RTMv2. */
static void before_change(struct observer *observer, struct table *table, struct dest *dest)
{
    struct v1_roster *roster = roster_of(observer);

    (void)table;
    if (!roster->changing)
        note_previous_best(roster, dest);
}

static void after_change(struct observer *observer, struct table *table, struct dest *dest,
                         // cppcheck-suppress constParameter ; the signature is the observers'
                         struct route *changed)
{
    struct v1_roster *roster = roster_of(observer);

    if (roster->changing)
        return;
    note_current_best(roster, dest);
    /* The destination's own time of change is not set yet. */
    if (changed == dest_best_route(dest, V1_VIEW))
        roster->message.current.header.RR_TimeStamp = v1_time_stamp(table_utc_time(table));
    publish(table, roster, NULL);
}

static void free_client(struct v1_client *client)
{
    list_remove(&client->in_roster);
    v1_mailbox_close(&client->mailbox);
    os_free(client);
}

static void free_roster(struct observer *observer, struct table *table)
{
    struct v1_roster *roster = roster_of(observer);

    (void)table;
    for (struct v1_client *client = next_client(roster, NULL), *next; client; client = next) {
        next = next_client(roster, client);
        free_client(client);
    }
    v1_details_clear(&roster->store);
    os_free(roster);
}

static const struct observer_calls roster_calls = {
    .before = before_change,
    .after = after_change,
    .table_ended = free_roster,
};

static struct v1_roster *find_roster(const struct table *table)
{
    return roster_of(observer_find(table, &roster_calls));
}

struct v1_view v1_view_of(const struct table *table, const struct v1_family *family)
{
    const struct v1_roster *roster = find_roster(table);

    return (struct v1_view){family, roster ? &roster->store : NULL};
}

static object_handle client_handle(const struct v1_client *client)
{
    return slot_handle(&client->entity->slot) | ID_TWIN;
}

struct v1_client *v1_client_find(const struct table *table, object_handle handle)
{
    const struct v1_roster *roster = find_roster(table);

    for (struct v1_client *client = NULL;
         roster && (client = next_client(roster, client)) != NULL;) {
        if (client_handle(client) == handle)
            return client->leaving ? NULL : client;
    }
    return NULL;
}

/* Takes *spare for the roster if the table has none. */
static void enrol(struct table *table, const struct v1_family *family, struct v1_client *client,
                  struct v1_roster **spare)
{
    struct v1_roster *roster = find_roster(table);

    if (!roster) {
        roster = *spare;
        *spare = NULL;
        roster->family = family;
        list_init(&roster->clients);
        observer_attach(table, &roster->observer, &roster_calls);
    }
    if (family->is_rtmv2s)
        debug_follow_table(table);
    client->roster = roster;
    client->entity->pins++;
    list_append(&roster->clients, &client->in_roster);
}

static enum status open_table(const struct v1_family *family, struct table **opened)
{
    return family->is_rtmv2s ? mirror_open_table(&family->table, opened)
                             : table_open(&family->table, opened);
}

enum status v1_client_register(const struct v1_application *application, object_handle *handle)
{
    const struct v1_family *family = application->family;
    const struct registration request = {.id = CLIENT_INSTANCE << 32 | application->protocol,
                                         .protocol = application->protocol};
    /* Both come first, so that nothing can fail once the entity exists. */
    struct v1_client *client = os_alloc(sizeof *client);
    struct v1_roster *spare_roster = os_alloc(sizeof *spare_roster);
    struct table *table = NULL;
    enum status status = client && spare_roster ? open_table(family, &table) : STATUS_OUT_OF_MEMORY;

    if (status == STATUS_OK) {
        status = entity_register(table, &request, &client->entity);
        if (status == STATUS_OK) {
            client->single_route = application->single_route;
            client->mailbox.event = application->event;
            enrol(table, family, client, &spare_roster);
            *handle = client_handle(client);
            entity_announce(table, client->entity);
            /* For the mailbox's reminders. Without a thread it is only slower. */
            if (application->event && table->state == TABLE_OPEN)
                service_require(table);
        }
        table_unlock(table);
    }
    if (status != STATUS_OK)
        os_free(client);
    os_free(spare_roster);
    return status;
}

void v1_client_remove(struct table *table, struct v1_client *client)
{
    struct v1_roster *roster = client->roster;
    struct entity *entity = client->entity;

    free_client(client);
    if (list_is_empty(&roster->clients)) {
        observer_detach(&roster->observer);
        free_roster(&roster->observer, table);
    }
    /* This fails only if an RTMv2 client has deregistered the entity already. */
    entity_deregister(table, entity);
    entity_unpin(table, entity);
}
