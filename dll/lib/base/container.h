/* From a member of a struct to the struct, for intrusive lists and trees. */
#ifndef LIB_BASE_CONTAINER_H
#define LIB_BASE_CONTAINER_H

#include <stddef.h>

#define CONTAINER_OF(pointer, type, member) \
    ((type *)(void *)((char *)(pointer)-offsetof(type, member)))
#define CONST_CONTAINER_OF(pointer, type, member) \
    ((const type *)(const void *)((const char *)(pointer)-offsetof(type, member)))

#endif
