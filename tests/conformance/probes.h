/*
 * One valid call of every export, in which a test can spoil any handle or required pointer.
 *
 * The arguments describe themselves as they are evaluated, so that the table of calls is all there
 * is to maintain.
 */
#ifndef CONFORMANCE_PROBES_H
#define CONFORMANCE_PROBES_H

#include "observe.h"

enum kind {
    /* Counted by references. */
    KIND_ENTITY,
    KIND_DEST,
    KIND_ROUTE,
    KIND_HOP,
    /* Private to the entity that made them. */
    KIND_LIST,
    KIND_NOTIFY,
    KIND_DEST_ENUM,
    KIND_ROUTE_ENUM,
    KIND_HOP_ENUM,
    KIND_LIST_ENUM,
    KIND_COUNT
};

/* One object of each kind, all belonging to one entity. */
struct scene {
    HANDLE of[KIND_COUNT];
};

struct probe {
    struct scene scene;
    RTM_ENTITY_HANDLE registration;

    /* Going in: the kind whose argument gets the substitute, and the pointer to pass as NULL. */
    enum kind spoiled_kind;
    HANDLE substitute;
    unsigned spoiled_pointer;

    /* Coming out: for each kind of argument the kinds it accepts, as bits; 0 if there is none. */
    unsigned accepts[KIND_COUNT];
    bool accepts_null[KIND_COUNT];
    unsigned pointer_count;
    bool registered;
    bool is_batch;

    UINT count;
    struct {
        union {
            union dest_buffer dest;
            union route_buffer route;
            RTM_ENTITY_METHOD_OUTPUT method_output;
        } first;
        RTM_NET_ADDRESS second;
    } output;
};

struct export_call {
    const char *name;
    DWORD (*call)(struct probe *probe);
};
extern const struct export_call export_calls[];
extern const size_t export_call_count;

/* Gives the scene a list, a subscription and the four enumerations, all made by `self`. */
void add_private_objects(struct scene *scene);

/* The destination has a pending change, and lies inside a shorter prefix. */
struct scene build_scene(const struct entity_spec *owner);

/* A probe that spoils nothing, with its outputs poisoned. */
struct probe probe_of(const struct scene *scene);

#endif
