/*
 * The devices, and their requests. Wine hands those to one thread, in the order of their making.
 *
 * CreateFile neither waits for its request nor sees it fail. So a refusal comes with each later
 * request instead, and iphlpapi.dll makes a round trip to the control device before it lists links.
 */
#include <ddk/wdm.h>
#include <stdio.h>
#include <string.h>

#include "lib/os/os.h"
#include "lib/wire/tunnel.h"
#include "rtmtap/include/rtmtap.h"
#include "rtmtap/opener.h"
#include "rtmtap/tap.h"

enum {
    NAME_CHARS = 80,
    /* DllMain's reasons are below this, and no address is. */
    FIRST_ADDRESS = 4,
};

/* A device's extension. */
struct adapter {
    char guid[TAP_GUID_CHARS]; /* empty for the control device */
    WCHAR link_name[NAME_CHARS];
    FILE_OBJECT *owner;
    enum tap_status refusal; /* why the owner has no TAP */
    struct os_lock lock;     /* for the next two */
    struct tap *tap;
    LIST_ENTRY reads;
};

DRIVER_INITIALIZE DriverEntry;
/* During a request, this is the process that made it. */
NTKERNELAPI HANDLE NTAPI PsGetCurrentProcessId(void);

static DRIVER_OBJECT *the_driver;

static const NTSTATUS nt_statuses[TAP_STATUS_COUNT] = {
    [TAP_DONE] = STATUS_SUCCESS,
    [TAP_DENIED] = STATUS_ACCESS_DENIED,
    [TAP_BAD_INPUT] = STATUS_INVALID_PARAMETER,
    [TAP_TOO_SMALL] = STATUS_BUFFER_TOO_SMALL,
    [TAP_OVERFLOW] = STATUS_BUFFER_OVERFLOW,
    [TAP_UNKNOWN_REQUEST] = STATUS_INVALID_DEVICE_REQUEST,
    [TAP_GONE] = STATUS_CANCELLED,
    [TAP_FAILED] = STATUS_UNSUCCESSFUL,
};

static NTSTATUS complete(IRP *irp, enum tap_status status, uint32_t count)
{
    irp->IoStatus.Status = nt_statuses[status];
    irp->IoStatus.Information = count;
    IoCompleteRequest(irp, IO_NO_INCREMENT);
    return nt_statuses[status];
}

static IRP *oldest_read(const struct adapter *adapter)
{
    return IsListEmpty(&adapter->reads)
               ? NULL
               : CONTAINING_RECORD(adapter->reads.Flink, IRP, Tail.Overlay.ListEntry);
}

/* Wine holds a lock of its own while it cancels or completes, so ours is never held around that. */
static void serve_reads(void *context)
{
    struct adapter *adapter = context;

    for (enum tap_status status = TAP_DONE; status != TAP_NO_PACKET;) {
        struct tap_request request = {0};

        os_lock_acquire(&adapter->lock);

        IRP *irp = oldest_read(adapter);

        status = irp ? TAP_GONE : TAP_NO_PACKET;
        if (irp && adapter->tap) {
            request.bytes = irp->AssociatedIrp.SystemBuffer;
            request.output_size = IoGetCurrentIrpStackLocation(irp)->Parameters.Read.Length;
            status = tap_read(adapter->tap, &request);
        }
        if (status != TAP_NO_PACKET)
            RemoveHeadList(&adapter->reads);
        os_lock_release(&adapter->lock);
        if (status == TAP_NO_PACKET)
            return;

        KIRQL level;

        IoAcquireCancelSpinLock(&level);
        (void)IoSetCancelRoutine(irp, NULL);
        IoReleaseCancelSpinLock(level);
        complete(irp, status, request.count);
    }
}

/* A read that has left the list has its packet already, and is about to be completed. */
static void NTAPI cancel_read(DEVICE_OBJECT *device, IRP *irp)
{
    struct adapter *adapter = device->DeviceExtension;
    LIST_ENTRY *entry = &adapter->reads;

    os_lock_acquire(&adapter->lock);
    do
        entry = entry->Flink;
    while (entry != &adapter->reads && entry != &irp->Tail.Overlay.ListEntry);

    const bool is_waiting = entry != &adapter->reads;

    if (is_waiting)
        RemoveEntryList(entry);
    os_lock_release(&adapter->lock);
    IoReleaseCancelSpinLock(irp->CancelIrql);
    if (is_waiting)
        complete(irp, TAP_GONE, 0);
}

static NTSTATUS start_read(struct adapter *adapter, IRP *irp)
{
    IoMarkIrpPending(irp);
    (void)IoSetCancelRoutine(irp, cancel_read);
    os_lock_acquire(&adapter->lock);
    InsertTailList(&adapter->reads, &irp->Tail.Overlay.ListEntry);
    os_lock_release(&adapter->lock);
    serve_reads(adapter);
    return STATUS_PENDING;
}

static void use_tap(struct adapter *adapter, struct tap *tap)
{
    struct tap *former = adapter->tap;

    os_lock_acquire(&adapter->lock);
    adapter->tap = tap;
    os_lock_release(&adapter->lock);
    if (former)
        tap_close(former);
    serve_reads(adapter);
}

static void make_name(WCHAR name[NAME_CHARS], UNICODE_STRING *counted, const char *folder,
                      const char *guid)
{
    char narrow[NAME_CHARS] = "";

    snprintf(narrow, sizeof narrow, "%s%s%s", folder, guid,
             guid[0] ? TAP_WIN_SUFFIX : TUNNEL_TAP_CONTROL);
    for (size_t i = 0; i < NAME_CHARS; i++)
        name[i] = (WCHAR)narrow[i];
    RtlInitUnicodeString(counted, name);
}

/* Does nothing if the device is there already. */
static void add_device(const char *guid)
{
    WCHAR text[NAME_CHARS];
    UNICODE_STRING name;
    UNICODE_STRING link;
    DEVICE_OBJECT *device;

    make_name(text, &name, "\\Device\\", guid);
    if (IoCreateDevice(the_driver, sizeof(struct adapter), &name, FILE_DEVICE_UNKNOWN, 0, FALSE,
                       &device) != STATUS_SUCCESS)
        return;

    struct adapter *adapter = device->DeviceExtension;

    *adapter = (struct adapter){0};
    snprintf(adapter->guid, sizeof adapter->guid, "%s", guid);
    InitializeListHead(&adapter->reads);
    device->Flags = (device->Flags | DO_BUFFERED_IO) & ~(ULONG)DO_DEVICE_INITIALIZING;
    make_name(adapter->link_name, &link, "\\??\\", guid);
    IoCreateSymbolicLink(&link, &name);
}

static void open_adapter(struct adapter *adapter, FILE_OBJECT *file)
{
    struct tap *tap = NULL;

    use_tap(adapter, NULL);
    adapter->owner = file;
    adapter->refusal = tap_open(adapter->guid, (uint32_t)(uintptr_t)PsGetCurrentProcessId(),
                                serve_reads, adapter, &tap);
    use_tap(adapter, tap);
}

static NTSTATUS serve_owner(struct adapter *adapter, IRP *irp, const IO_STACK_LOCATION *stack)
{
    struct tap_request request = {.bytes = irp->AssociatedIrp.SystemBuffer};
    enum tap_status status;

    if (stack->MajorFunction == IRP_MJ_READ)
        return start_read(adapter, irp);
    if (stack->MajorFunction == IRP_MJ_WRITE) {
        request.input_size = stack->Parameters.Write.Length;
        status = tap_write(adapter->tap, &request);
    } else {
        request.input_size = stack->Parameters.DeviceIoControl.InputBufferLength;
        request.output_size = stack->Parameters.DeviceIoControl.OutputBufferLength;
        status =
            tap_control(adapter->tap, stack->Parameters.DeviceIoControl.IoControlCode, &request);
    }
    return complete(irp, status, request.count);
}

static NTSTATUS NTAPI dispatch(DEVICE_OBJECT *device, IRP *irp)
{
    struct adapter *adapter = device->DeviceExtension;
    const IO_STACK_LOCATION *stack = IoGetCurrentIrpStackLocation(irp);
    const bool is_owner = stack->FileObject == adapter->owner;

    if (!adapter->guid[0]) {
        /* rtm-install may have added adapters. */
        if (stack->MajorFunction == IRP_MJ_CREATE)
            taps_visit(add_device);
    } else if (stack->MajorFunction == IRP_MJ_CREATE) {
        if (!adapter->owner || opener_has_closed(adapter->owner))
            open_adapter(adapter, stack->FileObject);
    } else if (stack->MajorFunction != IRP_MJ_CLOSE) {
        return is_owner && adapter->tap
                   ? serve_owner(adapter, irp, stack)
                   : complete(irp, is_owner ? adapter->refusal : TAP_FAILED, 0);
    } else if (is_owner) {
        use_tap(adapter, NULL);
        adapter->owner = NULL;
    }
    return complete(irp, TAP_DONE, 0);
}

static void NTAPI unload(DRIVER_OBJECT *driver)
{
    while (driver->DeviceObject) {
        struct adapter *adapter = driver->DeviceObject->DeviceExtension;
        UNICODE_STRING link;

        use_tap(adapter, NULL);
        RtlInitUnicodeString(&link, adapter->link_name);
        IoDeleteSymbolicLink(&link);
        IoDeleteDevice(driver->DeviceObject);
    }
}

/* Wine first calls this as DllMain, because the driver imports kernel32.dll. */
NTSTATUS NTAPI DriverEntry(DRIVER_OBJECT *driver, UNICODE_STRING *service_key)
{
    static const UCHAR served[] = {IRP_MJ_CREATE, IRP_MJ_CLOSE, IRP_MJ_READ, IRP_MJ_WRITE,
                                   IRP_MJ_DEVICE_CONTROL};

    if ((uintptr_t)service_key < FIRST_ADDRESS)
        return TRUE;
    the_driver = driver;
    driver->DriverUnload = unload;
    for (size_t i = 0; i < sizeof served; i++)
        driver->MajorFunction[served[i]] = dispatch;
    add_device("");
    taps_visit(add_device);
    return STATUS_SUCCESS;
}
