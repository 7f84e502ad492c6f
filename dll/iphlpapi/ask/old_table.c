#include "old_table.h"

DWORD table_to_buffer(const char *call, table_reader *read, bool sorted, void *table, ULONG *size)
{
    struct rows rows;

    if (!size)
        return refuse(call, "the size's address is NULL");

    DWORD error = read(call, sorted && table, &rows);

    if (error != NO_ERROR)
        return error;
    if (table && *size >= rows_size(&rows)) {
        memcpy(table, rows.block, rows_size(&rows));
    } else {
        *size = (ULONG)rows_size(&rows);
        error = ERROR_INSUFFICIENT_BUFFER;
    }
    rows_free(&rows);
    return error;
}

DWORD table_to_heap(const char *call, table_reader *read, bool sorted, void **table, HANDLE heap,
                    DWORD flags)
{
    struct rows rows;

    if (!table)
        return refuse(call, "the place for the table is NULL");

    const DWORD error = read(call, sorted, &rows);

    if (error != NO_ERROR)
        return error;
    *table = HeapAlloc(heap, flags, rows_size(&rows));
    if (*table)
        memcpy(*table, rows.block, rows_size(&rows));
    rows_free(&rows);
    return *table ? NO_ERROR : ERROR_NOT_ENOUGH_MEMORY;
}
