# The runtime library: the table reader, the runtime and the rig.

$(BUILD)/libstance.a: $(call objects_of,$(call sources_in,runtime rig))
	@mkdir -p $(@D) && rm -f $@
	$(AR) rcs $@ $^
