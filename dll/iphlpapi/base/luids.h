/*
 * A LUID is made of a link's type and index, and most items have only the index. So the types of
 * the links that were listed are remembered, also after those have gone: a listener hears of that.
 */
#ifndef IPHLPAPI_BASE_LUIDS_H
#define IPHLPAPI_BASE_LUIDS_H

#include "api.h"

static inline NET_LUID luid_of_link(const struct helper_link *link)
{
    return (NET_LUID){.Info = {.NetLuidIndex = link->index & 0xffffff, .IfType = link->type}};
}

/* A LUID of 0 records that there is no such link just now. */
void luid_remember(uint32_t index, NET_LUID luid);
/* Whether the link was listed, or was lately found missing. */
bool luid_is_settled(uint32_t index);
/* 0 unless the link was listed. It asks nothing, so it serves while an answer arrives. */
NET_LUID luid_of(uint32_t index);
/* How often that has given 0. */
uint32_t luid_misses(void);

#endif
