/*
 * What a client does to its routes. Those that return a status may step out, with STATUS_AGAIN,
 * after which the client may be gone.
 */
#ifndef RTM_V1_EDIT_H
#define RTM_V1_EDIT_H

#include "rtm/v1/clients.h"
#include "rtm/v1/scan.h"

/* A caller's route, with the client's protocol and a valid network. */
struct v1_request {
    union v1_route route;
    struct trie_prefix network;
};

/* On success these two leave in `clients->message` what became of the best route. */
enum status v1_add(struct table *table, struct v1_client *client, const struct v1_request *request,
                   uint32_t lifetime_ms);
enum status v1_delete(struct table *table, struct v1_client *client,
                      const struct v1_request *request);
/* Deletes the route that was just added, as its timer would. */
void v1_expire(struct table *table, const struct v1_client *client,
               const struct v1_request *request);

/* Deletes the client's chosen routes among the scan's next networks. Sets *deleted if any. */
enum status v1_delete_batch(struct table *table, struct v1_client *client, struct v1_scan *scan,
                            bool *deleted);
/* Deletes the client and its routes. Steps out, and needs no memory. */
void v1_deregister(struct table *table, struct v1_client *client);

#endif
