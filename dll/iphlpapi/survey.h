/* Finds changes without a run, by comparing what Linux shows with what it showed before. */
#ifndef IPHLPAPI_SURVEY_H
#define IPHLPAPI_SURVEY_H

#include "inbox.h"
#include "rows.h"

enum {
    SURVEY_TOPICS = 3
};

/* Empty when zeroed. */
struct survey {
    uint32_t topics; /* those that it has seen */
    struct rows seen[SURVEY_TOPICS];
};

/* Tells of each change since the last time. A topic that is new to it has none yet. */
enum helper_status survey_update(struct survey *survey, uint32_t topics,
                                 void (*tell)(const struct news *news));
void survey_clear(struct survey *survey);

#endif
