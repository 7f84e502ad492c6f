/* Where the registry lists the adapters of both kinds, by their GUIDs. */
#ifndef LIB_TUNNEL_REGISTRY_H
#define LIB_TUNNEL_REGISTRY_H

#include <stdbool.h>
#include <stdint.h>

/* These two are under HKEY_LOCAL_MACHINE. */
#define ADAPTERS_KEY CONTROL_SET "Control\\Class\\" NET_CLASS
#define CONNECTIONS_KEY CONTROL_SET "Control\\Network\\" NET_CLASS
#define CONTROL_SET "SYSTEM\\CurrentControlSet\\"
#define NET_CLASS "{4D36E972-E325-11CE-BFC1-08002BE10318}"

struct adapter_id {
    char text[sizeof NET_CLASS];
};

/* The GUID, in braces and capitals. */
struct adapter_id adapter_id_of(const uint8_t guid[16]);
/* The text is UTF-8. False unless the key exists and has been written. */
bool adapter_value_set(const char *key, const char *name, const char *text);
/* Likewise for the adapter's `Name`. */
bool adapter_name_set(const uint8_t guid[16], const char *alias);

#endif
