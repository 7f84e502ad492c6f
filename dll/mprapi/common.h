/* What the files of mprapi.dll share: the system's headers, callers' buffers, and handles. */
#ifndef MPRAPI_COMMON_H
#define MPRAPI_COMMON_H

#include <stdbool.h>
#include <stdint.h>
#include <wchar.h>
#include <winsock2.h>
#include <ws2tcpip.h>

#include <mprapi.h>
#include <mprerror.h>

#ifndef PID_IPV6
#define PID_IPV6 0x57
#endif

enum {
    NAME_SIZE = MAX_INTERFACE_NAME_LEN + 1
};

/* ---- buffers.c. Any of the DLL's three functions that free takes any of these. */

/* Zeroed, or NULL. */
void *buffer_allocate(size_t size);
void buffer_free(void *buffer);

/* Whether a caller's `size` bytes hold a well-formed info block. */
bool is_block(const BYTE *block, DWORD size);

/* Empties a pair of outputs, either of which may be NULL. */
void clear_block(BYTE **block, DWORD *size);

/* Takes back a block that was already put into such a pair. */
void withdraw_block(BYTE **block, DWORD *size);

/*
 * ---- handles.c. A handle stands for a name, and holds nothing open. The same name always gives
 * the same handle, so handles need no closing, and repeating a call costs no memory.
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

/* ---- names.c */

bool is_this_machine(const wchar_t *server);
bool is_configuration(const void *configuration);

/* Whether `name` is there, is not empty, and fits NAME_SIZE. */
bool is_name(const wchar_t *name);

#endif
