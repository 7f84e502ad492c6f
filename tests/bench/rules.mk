# The benchmark. One driver is linked with each table that it measures.

ALL_PARTS = ipv4 ipv6 release instructions rtmv1 changes timers threads growth cliffs scale kernel ip-helper commands tunnel clients sandbox
PARTS     = $(ALL_PARTS)

BENCH_SHARED = $(addprefix tests/bench/,meters.c report.c work.c) tests/harness/networks.c
BENCH_DRIVER = tests/bench/main.c $(BENCH_SHARED)
BENCH        = $(BENCH_DRIVER) tests/bench/subject_rtm.c tests/harness/client.c
BENCH_LOADS  = $(wildcard tests/bench/loads/*.c) $(BENCH_SHARED) tests/harness/client.c

$(foreach arch,$(ARCHS),$(eval $(BUILD)/$(arch)/bench.exe: $(call objects,$(arch),$(BENCH))))

$(BUILD)/x86_64/bench-rtmv1.exe: $(call objects,x86_64,$(BENCH:%_rtm.c=%_rtmv1.c))
$(BUILD)/x86_64/bench-instructions.exe: $(call objects,x86_64,$(BENCH:%/main.c=%/win32/instructions.c))
$(BUILD)/x86_64/bench-loads.exe: $(call objects,x86_64,$(BENCH_LOADS))
$(BUILD)/x86_64/bench-loads.exe: ENTRY = -pthread

$(BUILD)/native/bench:       $(call objects,native,$(BENCH)) $(BUILD)/native/librtm.a
$(BUILD)/native/bench-loads: $(call objects,native,$(BENCH_LOADS)) $(BUILD)/native/librtm.a
$(BUILD)/native/bench $(BUILD)/native/bench-loads:
	$(call step,LINK) $(CC_native) $(CFLAGS) -o $@ $(INPUTS)

# DPDK's memory pool registers itself, so nothing asks the linker for it.
$(BUILD)/native/bench-rib $(BUILD)/native/bench-fib: $(BUILD)/native/bench-%: \
        tests/bench/peer/subject_%.c tests/bench/peer/start.c $(BENCH_DRIVER) \
        $(wildcard tests/bench/*.h tests/harness/*.h) | deps-bench
	$(call step,LINK) gcc $(OPTIMIZE) -Itests $(CFLAGS) $$(pkg-config --cflags libdpdk) -o $@ \
	    $(filter %.c,$^) $$(pkg-config --libs libdpdk) -Wl,--no-as-needed -lrte_mempool_ring

# The DLL of 0.3.0, from this repository's history. Its make gets none of our settings.
$(BUILD)/release/rtm.dll: | $(AFTER_DEPS)
	$(call step,MAKE) mkdir -p $(@D)/source && git archive 0803f60 | tar -x -C $(@D)/source && \
	    MAKEFLAGS= make -s -C $(@D)/source -f Makefile.mingw build/x86_64/rtm.dll >/dev/null && \
	    cp $(@D)/source/build/x86_64/rtm.dll $@

$(BUILD)/x86_64/bench-kernel.exe: $(call objects,x86_64,tests/bench/kernel/win32/program.c tests/bench/work.c $(SUPPORT))

$(BUILD)/x86_64/bench-empty.exe: $(call objects,x86_64,tests/bench/kernel/win32/empty.c)
	$(call step,LINK) $(CC_x86_64) $(CFLAGS) $(WINDOWS_LINK) -o $@ $(INPUTS)

$(BUILD)/x86_64/bench-helper.exe: $(call objects,x86_64,tests/bench/kernel/win32/helper.c $(BENCH_SHARED))
	$(call step,LINK) $(CC_x86_64) $(CFLAGS) $(WINDOWS_LINK) -o $@ $(INPUTS) -liphlpapi -lpsapi -lws2_32

$(BUILD)/native/bench-kernel: $(call objects,native,$(wildcard tests/bench/kernel/native/*.c) $(BENCH_SHARED))
	$(call step,LINK) $(CC_native) $(CFLAGS) -o $@ $(INPUTS) -lmnl

$(BUILD)/native/bench-tunnel: $(call objects,native,tests/bench/tunnel/native/main.c $(BENCH_SHARED))
	$(call step,LINK) $(CC_native) $(CFLAGS) -o $@ $(INPUTS)

$(BUILD)/x86_64/bench-scale.exe: $(call objects,x86_64,$(addprefix tests/bench/,scale/win32/helper.c meters.c report.c))
	$(call step,LINK) $(CC_x86_64) $(CFLAGS) $(WINDOWS_LINK) -o $@ $(INPUTS) -liphlpapi -lpsapi -lws2_32

# A protocol is built against MinGW's own headers.
$(OBJ)/x86_64/tests/bench/scale/win32/mib.o: INCLUDES = -Itests
$(BUILD)/x86_64/bench-mib.dll: $(call objects,x86_64,$(addprefix tests/bench/,scale/win32/mib.c meters.c report.c))
	$(call step,LINK) $(CC_x86_64) -shared $(CFLAGS) $(WINDOWS_LINK) -o $@ $(INPUTS) -lpsapi -lws2_32

PART_NEEDS_scale = $(addprefix $(BUILD)/x86_64/,bench-scale.exe bench-mib.dll rtmhost.exe iphlpapi.dll netsh.exe) $(BUILD)/native/rtm-run
PART_NEEDS_tunnel = $(addprefix $(BUILD)/x86_64/,tun-client.exe rtmtun.dll rtmtun.exe) $(addprefix $(BUILD)/native/,bench-tunnel rtm-run)
PART_NEEDS_clients = $(call on_both,$(TUNNEL_FILES)) $(BUILD)/native/rtm-run
PART_NEEDS_sandbox = $(PRODUCTS)
PART_NEEDS_kernel = $(BUILD)/x86_64/bench-kernel.exe $(BUILD)/native/bench-kernel $(BUILD)/native/rtm-run
PART_NEEDS_ip-helper = $(addprefix $(BUILD)/,x86_64/bench-helper.exe x86_64/iphlpapi.dll native/bench-kernel native/rtm-run)
PART_NEEDS_commands = $(PART_NEEDS_kernel) $(addprefix $(BUILD)/x86_64/,bench-empty.exe iphlpapi.dll netsh.exe route.exe) $(BUILD)/native/rtmctl
PART_NEEDS_ipv4 = $(call on_both,bench.exe) $(addprefix $(BUILD)/native/,bench bench-rib bench-fib)
PART_NEEDS_ipv6 = $(PART_NEEDS_ipv4)
PART_NEEDS_release = $(addprefix $(BUILD)/,x86_64/bench.exe x86_64/bench-loads.exe release/rtm.dll)
PART_NEEDS_instructions = $(BUILD)/x86_64/bench-instructions.exe
PART_NEEDS_rtmv1 = $(BUILD)/x86_64/bench.exe $(BUILD)/x86_64/bench-rtmv1.exe
$(foreach part,changes timers threads growth cliffs,$(eval PART_NEEDS_$(part) = $(BUILD)/x86_64/bench-loads.exe))

ifneq ($(filter-out $(ALL_PARTS),$(PARTS)),)
$(error PARTS must be among: $(ALL_PARTS))
endif

.PHONY: bench bench-kernel
bench: $(DLLS) $(foreach part,$(PARTS),$(PART_NEEDS_$(part))) | $(AFTER_DEPS)
	$(Q)ROUTES=$(call setting,ROUTES) tests/bench/run.sh $(PARTS)

bench-kernel: $(DLLS) $(PART_NEEDS_kernel) | $(AFTER_DEPS)
	$(Q)ROUTES=$(call setting,ROUTES) tests/bench/run.sh kernel
