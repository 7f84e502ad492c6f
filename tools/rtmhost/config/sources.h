/* Loading a configuration from its sources, and what the registry's info blocks add to it. */
#ifndef RTMHOST_CONFIG_SOURCES_H
#define RTMHOST_CONFIG_SOURCES_H

#include "rtmhost/config/config.h"

/* Holds the router's keys while its service is being deleted. */
#define KEPT_KEY L"System\\CurrentControlSet\\Control\\RemoteAccessKept"

/* Logs what is wrong, and returns NULL, if the result cannot be used. `sources` must stay valid. */
struct config *config_load(const struct config_sources *sources);

/* Gives a protocol its entries in the interfaces' blocks. */
void config_take_interfaces(const struct config *config, struct protocol_config *protocol);

/* Reads the stored static routes and preferences out of the blocks, in place of those before. */
void config_take_manager_entries(struct config *config);

/* Adds the routes or the preferences that one entry of the block `stored` holds. */
bool config_take_manager_entry(struct config *config, const struct stored_block *stored,
                               const struct info_entry *entry, struct problem *problem);

/* Stores a protocol's data for an interface, or with NULL its global data. For any thread. */
bool config_store_data(enum family family, uint32_t id, const struct interface *interface,
                       const struct bytes *data, struct problem *problem);

/* A protocol's data is the first item of its entry. */
struct bytes data_of_entry(const struct info_entry *entry);

#endif
