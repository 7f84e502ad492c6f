/*
 * Memberships: who has receivers for which flow on which interface.
 *
 * All are in one tree, by flow and then by the interface's owner, who is the client that the alert
 * rules count. So the clients in an entry are found by a search each, however many interfaces they
 * have there.
 */
#ifndef RTM_MGM_MEMBERSHIP_H
#define RTM_MGM_MEMBERSHIP_H

#include "rtm/mgm/iface.h"

struct membership_key {
    struct tree_node node;
    struct flow flow;
    client_serial owner;
    struct iface_name iface;
    enum role role;
};

/* Who is to hear that a membership came or went. */
struct audience {
    client_serial first; /* the range that gets an alert; empty if `last` is 0 */
    client_serial last;
    bool local; /* the interface's protocol hears of IGMP's doings */
};

struct membership {
    struct slot slot;
    struct membership_key key;
    struct link link; /* in its interface; once withdrawn, among those that are yet to be told */
    struct audience audience; /* once withdrawn */
};

struct membership_key membership_key(struct flow flow, const struct iface *iface, enum role role);
struct membership *membership_find(const struct membership_key *key);
/* In order: the first whose flow is this one or a later one, and the one after another. */
struct membership *membership_first(struct flow flow);
struct membership *membership_next(const struct membership *membership);
/* The first of a later flow. */
struct membership *membership_of_next_flow(struct flow flow);
/* The first client in the flow's entry that registered after `after` and is not `except`, or 0. */
client_serial membership_next_client(struct flow flow, client_serial after, client_serial except);
/* Whether the interface's client in that role has joined the flow, or a wider one. */
bool membership_covers(struct flow flow, const struct iface *iface, enum role role);

/* The key must be absent. NULL if memory ran out. */
struct membership *membership_create(const struct membership_key *key, struct iface *iface);
/* Takes it out of the tree and its interface. The caller then frees it. */
void membership_withdraw(struct membership *membership);
void membership_free(struct membership *membership);

#endif
