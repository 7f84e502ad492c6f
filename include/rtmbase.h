/*
 * What the other headers need of the platform.
 *
 * On Windows that is the system's headers. Elsewhere it is the few Windows types and error codes
 * that the API is written in, sized so that every structure is laid out as on x64 Windows.
 * AF_INET, AF_INET6 and IN6_ADDR are always the platform's own.
 */
#ifndef RTMBASE_H
#define RTMBASE_H

#include <stddef.h>

#ifdef _WIN32

/* winsock2.h must come before windows.h, and is too late once that has brought in winsock.h. */
#ifndef _WINSOCKAPI_
#include <winsock2.h>
#endif

#include <windows.h>

#include <in6addr.h>

/* winsock.h has no IPv6, and a program may have kept both Winsock headers out. */
#ifndef AF_INET
#define AF_INET 2
#endif
#ifndef AF_INET6
#define AF_INET6 23
#endif

#else

#include <netinet/in.h>
#include <stdint.h>
#include <sys/socket.h>

#define WINAPI
#define VOID void

typedef uint8_t UCHAR, BYTE, *PBYTE;
typedef uint16_t USHORT, WORD;
typedef int32_t INT, LONG;
typedef uint32_t UINT, *PUINT, ULONG, *PULONG, DWORD, *PDWORD;
typedef uint64_t ULONGLONG;
typedef int BOOL, WINBOOL, *PBOOL;
typedef void *PVOID, *HANDLE;
typedef struct in6_addr IN6_ADDR, *PIN6_ADDR;

/* Counts 100 ns intervals since 1601-01-01 UTC. */
typedef struct _FILETIME {
    DWORD dwLowDateTime;
    DWORD dwHighDateTime;
} FILETIME, *PFILETIME;

#ifndef TRUE
#define TRUE 1
#endif
#ifndef FALSE
#define FALSE 0
#endif

#define INFINITE 0xFFFFFFFF
#define FIELD_OFFSET(Type, Field) ((LONG)offsetof(Type, Field))

#define NO_ERROR 0
#define ERROR_SUCCESS 0
#define ERROR_FILE_NOT_FOUND 2
#define ERROR_ACCESS_DENIED 5
#define ERROR_INVALID_HANDLE 6
#define ERROR_NOT_ENOUGH_MEMORY 8
#define ERROR_INVALID_DATA 13
#define ERROR_NOT_SUPPORTED 50
#define ERROR_INVALID_PARAMETER 87
#define ERROR_INSUFFICIENT_BUFFER 122
#define ERROR_NOT_LOCKED 158
#define ERROR_ALREADY_EXISTS 183
#define ERROR_MORE_DATA 234
#define ERROR_NO_MORE_ITEMS 259
#define ERROR_CAN_NOT_COMPLETE 1003
#define ERROR_POSSIBLE_DEADLOCK 1131
#define ERROR_NOT_FOUND 1168
#define ERROR_NO_SYSTEM_RESOURCES 1450
#define ERROR_BAD_CONFIGURATION 1610

#ifdef __cplusplus
extern "C" {
#endif

/* The calling thread's last error, which a failed call sets to its result. */
DWORD *RtmLastErrorLocation(void);

static inline DWORD GetLastError(void)
{
    return *RtmLastErrorLocation();
}

static inline void SetLastError(DWORD Error)
{
    *RtmLastErrorLocation() = Error;
}

#ifdef __cplusplus
}
#endif

#endif

/* Lets C99 and C++ compilers accept a type with unnamed members without a warning. */
#ifdef __GNUC__
#define RTM_UNNAMED __extension__
#else
#define RTM_UNNAMED
#endif

#endif
