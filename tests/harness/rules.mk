# The catalogue, fixture and runner of the suites that are written in C.
FRAMEWORK = $(patsubst %,tests/harness/%.c,\
    catalogue concurrency events expect fixture guard observe prefixes probes)
FRAMEWORK_NATIVE  = $(FRAMEWORK) $(wildcard tests/harness/native/*.c)
FRAMEWORK_WINDOWS = $(FRAMEWORK) $(wildcard tests/harness/win32/*.c)

$(OBJ)/sanitize/tests/harness/%.o: INCLUDES = -Iinclude -Itests -Itests/harness/native

# Not include/: on Windows the framework is a client of MinGW's stock rtmv2.h.
$(foreach arch,$(ARCHS),\
    $(eval $(FRAMEWORK_WINDOWS:%.c=$(OBJ)/$(arch)/%.o): INCLUDES = -Itests -Itests/harness/win32))
