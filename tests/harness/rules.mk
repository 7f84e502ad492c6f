# The catalogue, fixture and runner of the suites that are written in C.
FRAMEWORK = $(patsubst %,tests/harness/%.c,\
    catalogue concurrency events expect fixture guard observe prefixes probes)
FRAMEWORK_NATIVE  = $(FRAMEWORK) $(wildcard tests/harness/native/*.c)
FRAMEWORK_WINDOWS = $(FRAMEWORK) $(wildcard tests/harness/win32/*.c)

$(OBJ)/sanitize/tests/harness/%.o: INCLUDES = -Iinclude -Itests -Itests/harness/native

# Not include/: on Windows the framework is a client of MinGW's stock rtmv2.h.
$(foreach arch,$(ARCHS),\
    $(eval $(FRAMEWORK_WINDOWS:%.c=$(OBJ)/$(arch)/%.o): INCLUDES = -Itests -Itests/harness/win32))

# Most test code runs for less time than optimising it takes. The benchmark, and what it shares
# with the tests, is left as it is.
TEST_CODE = $(filter-out $(SUPPORT) tests/bench/%,$(wildcard tests/*/*.c tests/*/*/*.c tests/*/*/*/*.c))
$(foreach arch,$(ARCHS),$(eval $(call precompile,$(arch),system,$(SYSTEM_LINES),$(TEST_CODE),-Og)))
$(foreach folder,harness api/conformance api/limits api/mgm api/rtmv1,\
    $(eval $(OBJ)/sanitize/tests/$(folder)/%.o: OPTIMIZE = -O0 -g1))

# The puppets, which share the command loop.
$(foreach arch,$(ARCHS),$(eval \
    $(addprefix $(BUILD)/$(arch)/,puppet.exe iph-client.exe rip-manager.exe rtmhost-tests/recorder.dll): \
        $(OBJ)/$(arch)/tests/harness/commands.o))
$(BUILD)/sanitize/puppet: $(OBJ)/sanitize/tests/harness/commands.o
