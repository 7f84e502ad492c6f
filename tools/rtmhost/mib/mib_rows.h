/* Where the rows of the manager's MIB come from. Each function appends its rows to `rows`. */
#ifndef RTMHOST_MIB_MIB_ROWS_H
#define RTMHOST_MIB_MIB_ROWS_H

#include "lib/base/array.h"

bool mib_interface_rows(struct bytes *rows);  /* MIB_IFROW */
bool mib_status_rows(struct bytes *rows);     /* MIB_IFSTATUS */
bool mib_address_rows(struct bytes *rows);    /* MIB_IPADDRROW */
bool mib_forward_rows(struct bytes *rows);    /* MIB_IPFORWARDROW */
bool mib_ip_statistics(struct bytes *rows);   /* one MIB_IPSTATS */
bool mib_icmp_statistics(struct bytes *rows); /* one MIB_ICMP */
bool mib_tcp_statistics(struct bytes *rows);  /* one MIB_TCPSTATS */
bool mib_udp_statistics(struct bytes *rows);  /* one MIB_UDPSTATS */

/* The MIB_IPFORWARDROWs of an address's longest match, if it has one. */
void mib_best_rows(uint32_t address, struct bytes *rows);

#endif
