/*
 * mprapi.dll, by which a protocol's installer configures the router. It has three sets of calls.
 * MprInfo (info.c) builds info blocks in memory. MprConfig (config_transports.c and
 * config_interfaces.c) stores them in the registry. MprAdmin (admin.c) gives them to the running
 * rtmhost. The enumerations of both are in enumerations.c. So an installer that adds a static route
 * fetches the interface's block, makes a copy with the route, and hands that copy to either or
 * both.
 *
 * The blocks, the keys and the pipe are dll/lib/router's. This folder adds what Windows' API has on
 * top: handles, the checks of arguments, and the state of outputs after a failure. Every buffer
 * that a caller gets is on one heap, so any of the three functions that free takes any of them.
 */
#ifndef MPRAPI_COMMON_H
#define MPRAPI_COMMON_H

#include <winsock2.h>
#include <ws2tcpip.h>

#include <mprapi.h>
#include <mprerror.h>

#include "lib/router/links.h"
#include "lib/router/registry.h"

bool is_this_machine(const wchar_t *server);

/* Whether a caller's `size` bytes hold a well-formed info block. */
bool is_block(const BYTE *block, DWORD size);

/* Empties a pair of outputs, either of which may be NULL. */
void clear_block(BYTE **block, DWORD *size);

/* Takes back a block that was already put into such a pair. */
void withdraw_block(BYTE **block, DWORD *size);

/*
 * A handle stands for a name, and holds nothing open. The same name always gives the same handle,
 * so handles need no closing, and repeating a call costs no memory.
 */
enum handle_kind {
    HANDLE_TRANSPORT,
    HANDLE_STORED_INTERFACE,
    HANDLE_INTERFACE_TRANSPORT,
    HANDLE_RUNNING_INTERFACE,
};

DWORD handle_for(enum handle_kind kind, const wchar_t *name, HANDLE *handle);

/* NULL if `handle` is not one of that kind. The name lasts as long as the process. */
const wchar_t *handle_name(enum handle_kind kind, const void *handle);

/* admin.c */

bool is_router(MPR_SERVER_HANDLE server);

/* config_interfaces.c */

/* Whether `name` is either of the link's names. */
bool names_link(const wchar_t *name, const MIB_IF_ROW2 *link);

/* The key's path is empty for a link of the machine that has nothing stored yet. */
DWORD find_interface(HANDLE configuration, HANDLE interface_handle, struct key *key);

/* config_transports.c */

bool is_configuration(const void *configuration);

/* Gives the transport whose key is `name` under `parent`, or false if that key is no transport's.
 */
bool transport_of_key(const wchar_t *parent, const wchar_t *name, DWORD *id);

/* Names the transport's key under `parent`. IP and IPv6 have a name even before they have a key. */
DWORD find_transport(const wchar_t *parent, DWORD id, wchar_t name[NAME_SIZE]);

/* Also makes the key if need be, under the `wanted` name if the transport has none of its own. */
DWORD add_transport(const wchar_t *parent, DWORD id, const wchar_t *wanted,
                    wchar_t name[NAME_SIZE]);

DWORD read_block(const struct key *key, const wchar_t *name, BYTE **block, DWORD *size);

#endif
