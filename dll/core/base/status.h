/* How an operation ended. Several causes share one Windows error code; the api layer maps them. */
#ifndef CORE_BASE_STATUS_H
#define CORE_BASE_STATUS_H

enum status {
    STATUS_OK,
    /*
     * Nothing was changed, but the table was unlocked for a while, so every pointer into it is
     * void. The caller resolves its handles again and repeats the operation.
     */
    STATUS_AGAIN,

    STATUS_BAD_HANDLE,
    STATUS_FOREIGN_HANDLE,
    STATUS_DELETED_OBJECT,
    STATUS_SURPLUS_RELEASE,

    STATUS_NULL_POINTER,
    STATUS_BAD_FAMILY,
    STATUS_BAD_LENGTH,
    STATUS_BAD_COUNT,
    STATUS_BAD_VALUE,
    STATUS_FOREIGN_HOP,

    STATUS_NOT_OWNER,
    STATUS_UNKNOWN_VIEW,
    STATUS_DUPLICATE_ENTITY,
    STATUS_NOT_FOUND,
    STATUS_END,
    STATUS_SHORT_BUFFER,
    STATUS_NOT_LOCKED,
    STATUS_DEADLOCK,
    STATUS_LIMIT,
    STATUS_OUT_OF_MEMORY,
};

#endif
