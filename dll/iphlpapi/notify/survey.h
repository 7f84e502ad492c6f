/*
 * A copy of what the listeners have been told. It finds the changes that nobody reported, by a
 * comparison with a fresh listing, and it leaves out those that a run reports twice.
 */
#ifndef IPHLPAPI_NOTIFY_SURVEY_H
#define IPHLPAPI_NOTIFY_SURVEY_H

#include "iphlpapi/base/item_set.h"

enum {
    SURVEY_TOPICS = 3
};

/* The item is valid only while the change is being told. */
struct change {
    enum helper_kind kind;
    enum helper_change type;
    const union helper_item *item; /* NULL if any item of the kind may have changed */
};

typedef void change_handler(const struct change *change);

/* Empty when zeroed. */
struct survey {
    uint32_t topics; /* those that it has a copy of */
    struct item_set seen[SURVEY_TOPICS];
};

enum survey_source {
    SURVEY_MACHINE,
    SURVEY_RUN,
};

/* Lists the topics, and tells how they differ from the copy. A new topic has no changes yet. */
enum helper_status survey_update(struct survey *survey, enum survey_source source, uint32_t topics,
                                 change_handler *tell);
/* Takes a run's report of a key's state, and tells of it unless the copy says so already. */
void survey_apply(struct survey *survey, struct change change, change_handler *tell);
/* For topics of which there is no copy: tells that anything may have changed. */
void survey_tell_of_gap(uint32_t topics, change_handler *tell);
void survey_keep_only(struct survey *survey, uint32_t topics);

#endif
