/*
 * One valid call of every export, in which a test can spoil any handle or required pointer.
 *
 * The arguments describe themselves as they are evaluated, so that the table of calls is all there
 * is to maintain. Every buffer, input or output, is as small as it may be and ends at a guard page.
 */
#ifndef HARNESS_PROBES_H
#define HARNESS_PROBES_H

#include "harness/observe.h"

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

enum {
    MAX_HANDLE_ARGUMENTS = 12,
    MAX_BUFFERS = 6
};

enum need {
    NEED_REQUIRED,
    NEED_OPTIONAL, /* NULL is allowed */
    NEED_IGNORED,  /* reserved, or the caller may have left it uninitialised */
};

/* A handle that is passed by itself, in a structure or in an array. */
struct handle_argument {
    const char *name; /* as the debug channel gives it */
    unsigned accepts; /* kinds, as bits */
    enum need need;
};

struct probe {
    struct scene scene;
    RTM_ENTITY_HANDLE registration;

    /* Going in, counted from 1: the handle that gets the substitute, the pointer that is NULL. */
    unsigned spoiled_handle;
    HANDLE substitute;
    unsigned spoiled_pointer;

    /* Coming out. */
    struct handle_argument handles[MAX_HANDLE_ARGUMENTS];
    unsigned handle_count;
    unsigned pointer_count;
    const char *null_name; /* of the spoiled pointer */
    bool registered;
    const UINT *batch_count;
    const HANDLE *made;
    size_t output_sizes[MAX_BUFFERS]; /* 0 for an input */
    unsigned buffer_count;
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

/* Makes `self` the owner of a fresh scene, in a fresh table. */
struct scene set_the_scene(void);

/* All that a refused call must leave as it was, but for the cursors' positions. */
struct text describe_scene(const struct scene *scene);
void expect_cursors_at_start(const struct scene *scene);

/* A probe that spoils nothing. All probes share their buffers, so use one at a time. */
struct probe probe_of(const struct scene *scene);

/* Learns an export's arguments from a call that is bound to fail. */
struct probe describe_arguments(const struct export_call *export, const struct scene *scene);

/* A stale handle of each kind. */
struct scene make_and_free_one_of_each(void);

/* Takes the lock that the call is to drop, if it drops one. */
void prepare_call(const struct export_call *export, const struct scene *scene);

/* After a refusal. */
void expect_nothing_written(const struct probe *probe);

#endif
