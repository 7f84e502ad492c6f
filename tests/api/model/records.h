/* The API's structures: filling them from the model, and comparing them with it. */
#ifndef MODEL_RECORDS_H
#define MODEL_RECORDS_H

#include "api/model/model.h"
#include "api/model/trace.h"

enum {
    UNWRITTEN = 0xcc, /* what outputs are filled with before a call */
};

#define IS(handle, object) check_handle(handle, handle_of(object), #handle, HERE)

/* How a destination is asked about. */
struct question {
    const struct entity *caller;
    ULONG protocol;
    RTM_VIEW_SET views;
};

union dest_batch {
    RTM_DEST_INFO first;
    uint8_t bytes[(MAX_BATCH + 1) * sizeof(union dest_record)];
};

RTM_NEXTHOP_HANDLE *hops_in(RTM_ROUTE_INFO *info);
void write_values(RTM_ROUTE_INFO *info, const struct values *values);
const char *values_text(const struct values *values);
const char *criteria_text(const struct criteria *criteria);
RTM_DEST_INFO *record_at(union dest_batch *batch, RTM_VIEW_SET views, uint32_t index);

void check_handle(HANDLE actual, HANDLE expected, const char *what, const char *where);
void check_address(const RTM_NET_ADDRESS *actual, const RTM_NET_ADDRESS *expected);
void check_entity_info(const RTM_ENTITY_INFO *info, const struct entity *entity);
void check_hop_info(const RTM_NEXTHOP_INFO *info, const struct hop *hop);
void check_route_info(const RTM_ROUTE_INFO *info, const struct route *route);
/* The bytes that follow the record must be unwritten, if it is the last. */
void check_dest_info(const RTM_DEST_INFO *info, const struct dest *dest,
                     const struct question *question, bool last);

#endif
