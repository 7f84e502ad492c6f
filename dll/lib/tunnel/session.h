/* The client's end of the rings. Only a bell costs a system call. */
#ifndef LIB_TUNNEL_SESSION_H
#define LIB_TUNNEL_SESSION_H

#include "lib/tunnel/handle.h"

struct session;

/* The session's thread calls `wake` for each batch of packets, and when the session is over. */
uint32_t session_start(struct handle *handle, uint32_t capacity, void (*wake)(void *context),
                       void *context, struct session **started);
void session_end(struct session *session);

/* Any thread may call these. The two that lend a packet give NULL, and set the last error. */
uint8_t *session_receive(struct session *session, uint32_t *size);
void session_release(struct session *session, const uint8_t *packet);
uint8_t *session_allocate(struct session *session, uint32_t size);
void session_send(struct session *session, const uint8_t *packet);

#endif
