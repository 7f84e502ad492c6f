# Each tests/*/*/native/fuzz_NAME.c is a libFuzzer target. Its folder's rules.mk names what it tests:
#
#     $(BUILD)/fuzz/NAME: $(call objects,fuzz,SOURCES)

CC_fuzz = clang -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all
$(eval $(call compile_rules,fuzz))
$(OBJ)/fuzz/%.o: OPTIMIZE = -O1 -g1

define fuzz_rules
NEEDS_fuzz += $(BUILD)/fuzz/$(2)
$(BUILD)/fuzz/$(2): $(call objects,fuzz,$(1))
	$$(call step,LINK) $$(CC_fuzz) -fsanitize=fuzzer -o $$@ $$(INPUTS) $$(FUZZ_LIBRARIES)
endef
$(foreach source,$(wildcard tests/*/*/native/fuzz_*.c),\
    $(eval $(call fuzz_rules,$(source),$(patsubst fuzz_%.c,%,$(notdir $(source))))))

ALL_SUITES  += fuzz
SOAK_SUITES += fuzz
