/*
 * How to tell the routes that "rtm-run --import" puts into a table from the process's own. Windows
 * has no such header. The values are for the EntityInstanceId of an RTM_ENTITY_ID.
 */
#ifndef RTMIMPORT_H
#define RTMIMPORT_H

/* The owner of an imported route has this upper half. The lower half numbers the route's source. */
#define RTM_IMPORTED_INSTANCE 0xFFFE0000U
#define RTM_IMPORT_SOURCE_MASK 0x0000FFFFU

#define RTM_IS_IMPORTED(InstanceId) \
    (((InstanceId) & ~RTM_IMPORT_SOURCE_MASK) == RTM_IMPORTED_INSTANCE)
#define RTM_IMPORT_SOURCE(InstanceId) (RTM_IMPORT_SOURCE_MASK & (InstanceId))

/* Every other source is another process. */
#define RTM_IMPORT_SOURCE_KERNEL 0U

/*
 * For a router manager, which adds the routes to connected subnets itself. If a table's first
 * entity is PROTO_IP_LOCAL with this instance, the table never imports the kernel's connected
 * routes.
 */
#define RTM_ROUTER_MANAGER_INSTANCE 0xFFFD0000U

#endif
