/* The part of rtmctl status about the links that the run has made, and the addresses that it has
 * added. */
#ifndef RTMCTL_LINKS_H
#define RTMCTL_LINKS_H

#include "json.h"
#include "lib/base/array.h"

/* Empty when zeroed. */
struct run_links {
    struct {
        ARRAY_OF(struct control_link);
    } adapters;
    struct {
        ARRAY_OF(struct control_address);
    } addresses;
};

/* False if the record is of neither kind. */
bool run_links_take(struct run_links *links, const struct control_record *record);
void run_links_print(const struct run_links *links);
void run_links_put(const struct run_links *links, json_object *status);
void run_links_free(struct run_links *links);

#endif
