# The variant "thread": native, under ThreadSanitizer.
CC_thread = gcc -pthread -fsanitize=thread
$(eval $(call compile_rules,thread))
$(OBJ)/thread/%.o: OPTIMIZE = -O1 -g1

RACES = $(wildcard tests/api/races/*.c) tests/harness/thread_count.c
# The conformance tests that use threads run under ThreadSanitizer too.
THREADED_CONFORMANCE = $(wildcard tests/api/conformance/threads/*.c) tests/api/conformance/changes/test_change_callbacks.c

$(BUILD)/thread/races: $(call objects,thread,$(RACES) $(THREADED_CONFORMANCE) $(FRAMEWORK_NATIVE) $(DLL_NATIVE))
	$(call step,LINK) $(CC_thread) $(CFLAGS) -o $@ $(INPUTS) $$(pkg-config --libs check)

define races_rules
$(BUILD)/$(1)/races.exe:    $(call objects,$(1),$(RACES) $(FRAMEWORK_WINDOWS))
$(BUILD)/$(1)/lifetime.exe: $(call objects,$(1),$(wildcard tests/api/races/win32/*.c) tests/harness/thread_count.c)
endef
$(foreach arch,$(ARCHS),$(eval $(call races_rules,$(arch))))

ALL_SUITES  += races
SOAK_SUITES += races
NEEDS_races  = $(BUILD)/thread/races $(call on_both,rtm.dll races.exe lifetime.exe)
