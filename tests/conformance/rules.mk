# The catalogue, fixture and runner, for other suites that are written like this one.
FRAMEWORK         = $(filter-out tests/conformance/test_%,$(wildcard tests/conformance/*.c)) tests/support/guard.c
FRAMEWORK_NATIVE  = $(FRAMEWORK) $(wildcard tests/conformance/native/*.c)
FRAMEWORK_WINDOWS = $(FRAMEWORK) $(wildcard tests/conformance/win32/*.c)

$(BUILD)/sanitize/conformance: $(call objects,sanitize,tests/support/guard.c)
$(foreach arch,$(ARCHS),\
    $(eval $(BUILD)/$(arch)/conformance.exe: $(call objects,$(arch),tests/support/guard.c)))
