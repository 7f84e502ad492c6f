/* Finds changes without a run, by comparing what Linux shows with what it showed before. */
#ifndef IPHLPAPI_SURVEY_H
#define IPHLPAPI_SURVEY_H

#include "rows.h"

enum {
    SURVEY_TOPICS = 3
};

/* The item is valid only while the change is being told. */
struct change {
    uint8_t kind; /* enum helper_kind; or WIRE_LOST, which has no item */
    enum helper_change type;
    const union helper_item *item;
};

/* Empty when zeroed. */
struct survey {
    uint32_t topics; /* those that it has seen */
    struct rows seen[SURVEY_TOPICS];
};

/* Tells of each change since the last time. A topic that is new to it has none yet. */
enum helper_status survey_update(struct survey *survey, uint32_t topics,
                                 void (*tell)(const struct change *change));
void survey_clear(struct survey *survey);

#endif
