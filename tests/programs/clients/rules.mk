# Not a suite: it downloads and builds other people's programs, which takes minutes.

.PHONY: test-clients

test-clients: $(call on_both,rtm.dll $(TUNNEL_FILES)) $(BUILD)/native/rtm-run | $(AFTER_DEPS)
	$(Q)tests/programs/clients/get.sh dnet openvpn tinc openconnect tcpdump
	$(Q)tests/api/tunnel/get-openresolv.sh
	$(Q)RTM_REQUIRE_NAMESPACES=1 tests/programs/clients/run.sh
