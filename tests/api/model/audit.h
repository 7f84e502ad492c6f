/* Comparing the table with the model, through calls that change nothing. */
#ifndef MODEL_AUDIT_H
#define MODEL_AUDIT_H

#include "api/model/model.h"

/* What the last step touched, and a few other objects in rotation: all of a small table. */
void audit_step(void);
void audit_everything(void);
void audit_dest(struct dest *dest);
void audit_route(const struct route *route);
void audit_hop(const struct hop *hop);

/* A destination's live routes and then its held ones, as the library has them, not referenced. */
uint32_t routes_in_library(HANDLE dest, HANDLE routes[MAX_ROUTES_ON_DEST + VIEWS]);

#endif
