/* How an operation ended. The frame of the exports turns it into a Windows error code. */
#ifndef CORE_BASE_STATUS_H
#define CORE_BASE_STATUS_H

enum status {
    STATUS_OK,
    /*
     * Nothing was changed, but the table was unlocked for a while, so every pointer into it is
     * void. The caller resolves its handles again and repeats the operation.
     */
    STATUS_AGAIN,

    /* Ordinary results, which need no explanation. */
    STATUS_NOT_FOUND,
    STATUS_END,
    STATUS_SHORT_BUFFER,
    STATUS_MORE_DATA,

    STATUS_BAD_HANDLE,
    STATUS_BAD_VALUE,
    STATUS_NOT_OWNER,
    STATUS_UNKNOWN_VIEW,
    STATUS_DUPLICATE,
    STATUS_NOT_LOCKED,
    STATUS_DEADLOCK,
    STATUS_LIMIT,
    STATUS_OUT_OF_MEMORY,
};

#endif
