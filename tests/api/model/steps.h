/*
 * The steps that sequences are made of. Each draws its arguments, works out from the model what
 * must happen, makes the call and compares. One that finds nothing to act on does nothing. All but
 * the first need a registered entity.
 */
#ifndef MODEL_STEPS_H
#define MODEL_STEPS_H

#include "api/model/audit.h"
#include "api/model/clock.h"
#include "api/model/dice.h"
#include "api/model/records.h"

/* entity_steps.c */
void step_register(void);
void step_deregister(void);
void step_list_entities(void);
void step_get_methods(void);
void step_invoke_methods(void);
void step_block_methods(void);
/* The seat decides its id. */
void register_entity(uint32_t seat, bool with_slot);
void deregister(struct entity *entity);

/* hop_steps.c */
void step_add_hop(void);
void step_find_hop(void);
void step_delete_hop(void);
void step_edit_hop(void);
void step_lock_hop(void);

/* route_steps.c */
void step_add_route(void);
void step_update_route(void);
void step_delete_route(void);
void step_edit_route(void);
void step_point_at_route(void);
void refresh_route(struct route *route, ULONG time_to_live);
void delete_route(const struct entity *caller, struct route *route);

/* dest_steps.c */
void step_describe_dest(void);
void step_search(void);
void step_walk_up(void);
void step_match_route(void);
void step_hold(void);
void step_lock_dest(void);
void step_use_slot(void);
struct question any_question(void);
/* The entity must have one. */
PVOID *slot_of(const struct entity *entity, struct dest *dest);

/* reference_steps.c */
void step_reference(void);
void step_release(void);
void step_release_several(void);
void release(const struct entity *caller, struct object *object);
/* Takes the reference that a call handed out, and mostly gives it straight back. */
void receive(const struct entity *caller, struct object *object);
/* Those that are not an enumeration's. */
uint32_t spare_references(const struct object *object);

/* list_steps.c */
void step_create_list(void);
void step_insert_in_list(void);
void step_delete_list(void);

/* cursor_steps.c and fetch_steps.c */
void step_open_dest_cursor(void);
void step_open_route_cursor(void);
void step_open_hop_cursor(void);
void step_open_list_cursor(void);
void step_close_cursor(void);
void step_fetch(void);
void step_fetch_all(void);
/* Ends a cursor in the model, and gives back the reference that it came with. */
void cursor_ended(struct cursor *cursor);

/* change_steps.c */
void step_subscribe(void);
void step_unsubscribe(void);
void step_mark(void);
void step_ignore(void);
void step_fetch_changes(void);
void subscription_ended(struct subscription *subscription);
void on_change(const struct entity *recipient, HANDLE handle, PVOID context);

/* address_steps.c */
void step_convert_address(void);

/* time_steps.c */
void step_pass_time(void);
/* It may stop early, where many timers fire. */
void pass_time(ULONG duration);
DWORD on_expiry(const struct entity *recipient, HANDLE handle, const RTM_ROUTE_INFO *stored);

#endif
