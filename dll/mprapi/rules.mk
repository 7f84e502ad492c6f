# What mprapi.dll is made of. dll/rtutils/rules.mk, which is read later, builds both DLLs alike.

MPRAPI_SOURCES   = $(wildcard dll/mprapi/*.c) $(call lib,router/admin router/block router/registry)
MPRAPI_LIBRARIES = -liphlpapi
