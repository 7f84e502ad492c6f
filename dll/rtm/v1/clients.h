/*
 * A table's RTMv1 clients. Their list observes the table, and exists only while it is not empty.
 *
 * A client is an entity with no callback, slot or subscription. Its handle is the entity's with
 * the twin bit set, so that neither API accepts the other's registrations.
 */
#ifndef RTM_V1_CLIENTS_H
#define RTM_V1_CLIENTS_H

#include "core/table/observer.h"
#include "rtm/v1/mailbox.h"

struct v1_clients {
    struct observer observer;
    const struct v1_family *family;
    struct link list;
    struct v1_detail_store store;
    bool changing;             /* between v1_change_begin and v1_change_end */
    struct v1_message message; /* of the change that is under way */
};

struct v1_client {
    struct link in_clients;
    struct v1_clients *clients;
    struct entity *entity; /* pinned */
    bool single_route;
    bool leaving;
    struct v1_mailbox mailbox;
};

struct v1_client_terms {
    const struct v1_family *family;
    uint32_t protocol;
    os_event event; /* 0 for none; once registered, it is the client's to close */
    bool single_route;
};

/* Gives the client's handle, or 0 if the call fails. An event starts the table's thread. */
object_handle v1_client_register(struct call *call, const struct v1_client_terms *terms);
/* NULL unless the handle is that of a client in this locked table. */
struct v1_client *v1_client_find(const struct table *table, object_handle handle);
/* For a client that has no routes left. Steps out. */
void v1_client_remove(struct table *table, struct v1_client *client);

struct v1_view v1_view_of(const struct table *table, const struct v1_family *family);

/*
 * Whatever is done to one network's routes between these two is one change, of which all clients
 * but `author` hear. The table must stay locked. `dest` may be NULL at first, and at last if it is
 * still absent. `clients->message` then tells what became of the best route.
 */
void v1_change_begin(struct v1_clients *clients, const struct dest *dest);
void v1_change_end(struct table *table, struct v1_clients *clients, const struct dest *dest,
                   const struct v1_client *author);

#endif
