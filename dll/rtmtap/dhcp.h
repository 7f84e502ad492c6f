/* The DHCP options that a program gives its TAP. */
#ifndef RTMTAP_DHCP_H
#define RTMTAP_DHCP_H

#include "lib/wire/helper.h"

/*
 * Fills in the DNS servers, the domain and the search list, and passes over other options. False
 * if the options are malformed, or give what no resolver could use.
 */
bool dhcp_read_options(const uint8_t *options, uint32_t size, struct helper_servers *servers);

#endif
