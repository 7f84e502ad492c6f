$(BUILD)/sanitize/unit: $(call objects,sanitize,$(wildcard tests/internals/unit/*.c) tests/harness/faults.c $(SUPPORT) $(DLL_NATIVE))
	$(LINK_CHECKED)

ALL_SUITES      += unit
COVERAGE_SUITES += unit
NEEDS_unit       = $(BUILD)/sanitize/unit
