/* Records as json-c's objects. docs/rtmctl.md promises their keys to scripts. */
#ifndef RTMCTL_JSON_H
#define RTMCTL_JSON_H

#include <json-c/json_object.h>

#include "lib/wire/control.h"

json_object *new_object(void);
json_object *new_array(void);
/* Escapes the text as the plain output does, so the string is valid UTF-8. */
json_object *new_text(const char *text);

/* The container takes over the value. A key must be a literal, and new to the object. */
void append(json_object *array, json_object *value);
void put(json_object *object, const char *key, json_object *value);
void put_number(json_object *object, const char *key, uint64_t number);
void put_number_if(bool is_known, json_object *object, const char *key, uint32_t number);
void put_flag(json_object *object, const char *key, bool flag);
/* NULL and the empty text become null. */
void put_text(json_object *object, const char *key, const char *text);

json_object *source_json(const struct control_source *source);
json_object *route_json(const struct control_route *route);
json_object *placement_json(uint32_t table, uint32_t protocol, uint32_t metric);

/* Prints the value without ending the line, and frees it. */
void print_json(json_object *value);

/* The text of route_json's object without the prefix, to be freed. Many routes can share it. */
char *route_body_json(const struct control_route *route);
/* Prints what print_json would of route_json. */
void print_route_json(const struct prefix *prefix, const char *body);

#endif
